package io.bloomery.api;

import static io.bloomery.rig.Fixtures.hexOf;
import static io.bloomery.rig.Fixtures.keysOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.StoreReader;
import io.bloomery.StoreWriter;
import io.bloomery.Transaction;
import io.bloomery.error.ConflictException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** One random transaction of a history, with other writes in its middle. */
record ModelTransaction(
    Store store, SortedMapModel model, RandomChoices choose, Random random, InstantSource clock) {
  void run(BiConsumer<StoreReader, SortedMapModel> read, Runnable jumpTheClock) {
    if (random.nextInt(5) == 0) {
      outliveJumps(read, jumpTheClock);
    } else if (random.nextBoolean()) {
      readOwnWrites(read);
    } else {
      raceAWriter();
    }
  }

  private void readOwnWrites(BiConsumer<StoreReader, SortedMapModel> read) {
    SortedMapModel own = model.copy();
    try (Transaction transaction = store.begin()) {
      for (int steps = random.nextInt(10); steps > 0; steps--) {
        write(transaction, own);
        read.accept(transaction, own);
      }
      if (random.nextInt(4) > 0) {
        transaction.commit();
        model.become(own);
      }
    }
  }

  /** Its reads stand still, and its commit fails exactly if the time has changed one of them. */
  private void outliveJumps(BiConsumer<StoreReader, SortedMapModel> read, Runnable jumpTheClock) {
    jumpTheClock.run();
    SortedMapModel atStart = model.frozen();
    RandomChoices.Range range = choose.range();
    byte[] key = choose.key();
    try (Transaction reader = store.begin();
        Transaction writer = store.begin()) {
      keysOf(writer, range.keys());
      writer.delete(key);
      jumpTheClock.run();
      read.accept(reader, atStart);
      reader.commit();
      if (model.scan(range.contains(), false).equals(atStart.scan(range.contains(), false))) {
        writer.commit();
        model.delete(key);
      } else {
        assertThatThrownBy(writer::commit).isInstanceOf(ConflictException.class);
      }
    }
  }

  /**
   * The commit must fail if the other writes have changed what was read, and may fail only if they
   * touched it.
   */
  private void raceAWriter() {
    byte[] key = choose.key();
    RandomChoices.Range range = random.nextBoolean() ? choose.narrowRange() : choose.range();
    Predicate<String> wasRead = range.contains().or(hexOf(key)::equals);
    List<String> before = model.scan(wasRead, false);
    try (Transaction transaction = store.begin()) {
      transaction.get(key);
      keysOf(transaction, random.nextBoolean() ? range.keys() : range.keys().reversed());
      transaction.delete(key);
      boolean isTouched = false;
      for (int writes = random.nextInt(4); writes > 0; writes--) {
        byte[] written = write(store, model);
        isTouched |= written == null || wasRead.test(hexOf(written));
        if (random.nextInt(6) == 0) {
          store.flush();
        }
      }
      try {
        transaction.commit();
        assertThat(model.scan(wasRead, false)).isEqualTo(before);
        model.delete(key);
      } catch (ConflictException e) {
        assertThat(isTouched).as("a conflict has a cause").isTrue();
      }
    }
  }

  /** Returns the key that was written, or null for a range. */
  private byte[] write(StoreWriter writer, SortedMapModel expected) {
    byte[] key = choose.key();
    byte[] value = choose.value();
    switch (random.nextInt(8)) {
      case 0 -> {
        RandomChoices.Range range =
            writer instanceof Transaction && random.nextInt(20) == 0
                ? choose.range()
                : choose.narrowRange();
        writer.deleteRange(range.keys());
        expected.deleteIf(range.contains());
        return null;
      }
      case 1, 2 -> {
        writer.delete(key);
        expected.delete(key);
      }
      case 3 -> {
        Instant expiresAt = clock.instant().plusSeconds(random.nextInt(30) - 5);
        writer.put(key, value, expiresAt);
        expected.put(key, value, expiresAt);
      }
      case 4 -> {
        boolean isAbsent = expected.get(key) == null;
        assertThat(writer.putIfAbsent(key, value, Duration.ofSeconds(9))).isEqualTo(isAbsent);
        if (isAbsent) {
          expected.put(key, value, clock.instant().plusSeconds(9));
        }
      }
      default -> {
        writer.put(key, value);
        expected.put(key, value, null);
      }
    }
    return key;
  }
}
