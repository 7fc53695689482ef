package io.bloomery.api;

import static io.bloomery.rig.Fixtures.during;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.Transaction;
import io.bloomery.WriteBatch;
import io.bloomery.error.ConflictException;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.RealFiles;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CountersTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void writesCountEachChangeThatTookEffectSinceTheOpen(boolean isLogged) {
    for (int open = 0; open < 2; open++) {
      try (Store store =
          RealFiles.openUnsynced(folder, Fixtures.manual().writeAheadLog(isLogged))) {
        assertThat(store.stats().writes()).isZero();
        store.deleteRange(KeyRange.all());
        store.put(key(1), key(1));
        store.write(new WriteBatch().put(key(2), key(2)).delete(key(2)));
        store.putIfAbsent(key(2), key(2));
        assertThat(store.stats().writes()).isEqualTo(5);

        store.putIfAbsent(key(2), key(2));
        store.write(new WriteBatch());
        store.deleteRange(KeyRange.between(key(1), key(1)));
        store.compact();
        assertThat(store.stats().asMap()).containsEntry("writes", 5L).containsEntry("commits", 0L);
      }
    }
  }

  @Test
  void aCommitCountsOnceAsCommittedOrAsAConflict() {
    try (Store store = RealFiles.openUnsynced(folder, Fixtures.manual())) {
      assertCounts(during(store, () -> store.transact(reader -> reader.contains(key(1)))), 0, 1, 0);
      Runnable rolledBack =
          () -> {
            try (Transaction transaction = store.begin()) {
              transaction.put(key(1), key(1));
            }
          };
      assertCounts(during(store, rolledBack), 0, 0, 0);

      try (Transaction loser = store.begin()) {
        loser.putIfAbsent(key(1), key(1));
        store.put(key(1), key(2));
        Runnable commit =
            () -> assertThatThrownBy(loser::commit).isInstanceOf(ConflictException.class);
        assertCounts(during(store, commit), 0, 0, 1);
      }

      AtomicInteger tries = new AtomicInteger();
      Stats before = store.stats();
      store.transact(
          transaction -> {
            transaction.put(key(2), transaction.get(key(1)));
            if (tries.incrementAndGet() <= 2) {
              CompletableFuture.runAsync(() -> store.put(key(1), key(3))).join();
            }
            return null;
          });
      assertCounts(store.stats().minus(before), 3, 1, 2);
    }
  }

  private static void assertCounts(Stats stats, long writes, long commits, long conflicts) {
    assertThat(List.of(stats.writes(), stats.commits(), stats.conflicts()))
        .containsExactly(writes, commits, conflicts);
  }

  @Test
  void aClosedStoreKeepsItsCountersAndHasNoGauges() {
    Store store = RealFiles.openUnsynced(folder, Fixtures.manual().writeAheadLog(false));
    fill(store, 0, 10, 1);
    Stats open = store.stats();
    store.close();
    Stats closed = store.stats();

    assertThat(closed.writes()).isEqualTo(10);
    assertThat(closed.minus(open).flushes()).as("the flush of the close").isOne();
    assertThat(closed.asMap().keySet()).containsExactlyElementsOf(open.asMap().keySet());
    assertThat(closed.isCounter("writes")).isTrue();
    assertThat(closed.isCounter("diskBytes")).isFalse();
    closed
        .asMap()
        .forEach(
            (name, value) -> assertThat(closed.isCounter(name) || value == 0).as(name).isTrue());
    assertThatIllegalArgumentException().isThrownBy(() -> closed.isCounter("write"));
    assertThatIllegalArgumentException().isThrownBy(() -> closed.isCounter(null));
  }

  @Test
  void noCounterFallsAndNoBudgetIsPassedWhileAStoreChurnsAndCloses() throws Exception {
    for (int round = 0; round < 5; round++) {
      Store store =
          RealFiles.openUnsynced(folder, RealFiles.options().filter(FilterPolicy.ribbon(8)));
      Fixtures.onThreads(
          2,
          thread -> {
            if (thread == 0) {
              try (store) {
                for (int flush = 0; flush < 10; flush++) {
                  fill(store, flush, 4000, 10); // Enough keys for a Ribbon filter.
                  store.flush();
                }
              }
              return;
            }
            Stats last = store.stats();
            while (last.diskBytes() > 0) {
              Stats now = store.stats();
              assertThat(now.minus(last).asMap().values()).allMatch(value -> value >= 0);
              assertThat(now.filterBudgetExceeded()).isFalse();
              last = now;
            }
          });
    }
  }
}
