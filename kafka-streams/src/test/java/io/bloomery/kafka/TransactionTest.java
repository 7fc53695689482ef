package io.bloomery.kafka;

import static io.bloomery.kafka.Answers.show;
import static io.bloomery.kafka.Task.CHANGELOG;
import static io.bloomery.kafka.Task.bytes;
import static io.bloomery.kafka.Task.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.WindowBytesStoreSupplier;
import org.apache.kafka.streams.state.WindowStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A store comes back as it was at its last commit: a transactional one under exactly-once, and any
 * with a changelog under at-least-once.
 */
@ParameterizedClass
@ValueSource(booleans = {true, false})
class TransactionTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  @TempDir Path folder;

  @Parameter boolean isExactlyOnce;

  private Task task(Path folder) {
    return new Task(
        folder,
        "processing.guarantee",
        isExactlyOnce ? "exactly_once_v2" : "at_least_once",
        "enable.transactional.statestores",
        isExactlyOnce);
  }

  @Test
  void whereverTheLogEndsTheRowsAreThoseOfTheOffset(@TempDir Path crashes) throws IOException {
    Random random = new Random(1);
    KeyValueStore<Bytes, byte[]> store = task(folder).open();
    Map<Long, String> rowsAt = new HashMap<>(Map.of(-1L, ""));
    for (long offset = 0; offset < 4; offset++) {
      for (int write = 0; write < 5; write++) {
        store.put(key("row" + random.nextInt(4)), Answers.value(random));
        if (write % 2 == 0) {
          store.all().close(); // A scan sends the waiting rows to the log.
        }
      }
      if (offset < 3) {
        store.commit(Map.of(CHANGELOG, offset));
        rowsAt.put(offset, show(store.all()));
      }
    }
    Path log = Path.of("bloomery/rows/store/000001.log");
    byte[] written = Files.readAllBytes(folder.resolve(log));
    Set<Long> offsetsSeen = new HashSet<>();
    for (int length = written.length; length >= 0; length -= 37) {
      Path crashed = crashes.resolve("at" + length);
      RestartTest.copy(folder, crashed);
      Files.write(crashed.resolve(log), Arrays.copyOf(written, length));
      KeyValueStore<Bytes, byte[]> recovered = task(crashed).open();
      long offset = Objects.requireNonNullElse(recovered.committedOffset(CHANGELOG), -1L);
      assertThat(show(recovered.all())).isEqualTo(rowsAt.get(offset));
      assertThat(offset)
          .isLessThanOrEqualTo(Collections.min(offsetsSeen.isEmpty() ? Set.of(2L) : offsetsSeen));
      offsetsSeen.add(offset);
      recovered.close();
    }
    store.close();
    assertThat(offsetsSeen).containsExactlyInAnyOrder(-1L, 0L, 1L, 2L);
  }

  @Test
  void aLongLogIsNotCountedAsKeysAndUndoesNothingOnceItsCommitIsIn(@TempDir Path crashed)
      throws IOException {
    Task task = task(folder);
    KeyValueStore<Bytes, byte[]> store = task.open();
    for (int row = 1; row <= 4000; row++) {
      store.put(key("row" + row), bytes("1"));
      store.all().close();
      if (row % 2000 == 0) {
        assertThat(task.metric("estimated-keys")).isEqualTo(row);
        task.commit(store, row);
        assertThat(store.approximateNumEntries()).isEqualTo(row);
      }
    }
    // This cuts off the last of the batches that delete the log.
    RestartTest.copy(folder, crashed);
    Path log = crashed.resolve("bloomery/rows/store/000001.log");
    Files.write(log, Arrays.copyOf(Files.readAllBytes(log), (int) Files.size(log) - 1000));

    KeyValueStore<Bytes, byte[]> recovered = task(crashed).open();
    assertThat(recovered.committedOffset(CHANGELOG)).isEqualTo(4000);
    assertThat(show(recovered.all())).isEqualTo(show(store.all()));
    recovered.close();
    store.close();
  }

  @Test
  void aRollbackThatIsCutShortIsFinishedAtTheNextOpen(@TempDir Path crashes) throws IOException {
    KeyValueStore<Bytes, byte[]> store = task(folder).open();
    store.put(key("a"), bytes("kept"));
    store.commit(Map.of(CHANGELOG, 0L));
    for (String name : List.of("a", "b", "a", "b")) {
      store.put(key(name), bytes("aborted"));
      store.all().close();
    }
    store.close();
    Path log = Path.of("bloomery/rows/store/000001.log");
    long before = Files.size(folder.resolve(log));
    store = task(folder).open();
    List<Path> logs = RestartTest.files(folder, ".log");
    Path last = folder.relativize(Collections.max(logs));
    byte[] written = Files.readAllBytes(folder.resolve(last));
    long rollback = written.length - (last.equals(log) ? before : 0);
    assertThat(rollback).isGreaterThan(100);
    for (int cut = 0; cut < rollback - 40; cut += 11) {
      Path crashed = crashes.resolve("at" + cut);
      RestartTest.copy(folder, crashed);
      Files.write(crashed.resolve(last), Arrays.copyOf(written, written.length - cut));
      KeyValueStore<Bytes, byte[]> recovered = task(crashed).open();
      assertThat(show(recovered.all())).isEqualTo("a=" + show(bytes("kept")));
      recovered.close();
    }
    store.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anAbortedTransactionOfManyMemtablesIsUndone(boolean hasChangelog) {
    assumeTrue(isExactlyOnce || hasChangelog);
    Task task = task(folder);
    task.overrides.put("bloomery.memtable.bytes", 20_000);
    task.hasChangelog = hasChangelog;
    Random random = new Random(2);
    KeyValueStore<Bytes, byte[]> store = task.open();
    for (long round = 0; round < 3; round++) {
      for (int write = 0; write < 300; write++) {
        store.put(Answers.key(random), Answers.value(random));
      }
      store.commit(hasChangelog ? Map.of(CHANGELOG, round) : Map.of());
      String committed = show(store.all());
      for (int write = 0; write < 2000; write++) {
        Bytes key = Answers.key(random);
        store.get(random.nextBoolean() ? key : Answers.key(random));
        store.put(key, Answers.value(random));
      }
      if (isExactlyOnce) {
        assertThat(show(store.readOnly(IsolationLevel.READ_COMMITTED).all())).isEqualTo(committed);
      }
      store.close();
      store = task.open();
      assertThat(show(store.all())).isNotEmpty().isEqualTo(committed);
    }
    store.close();
  }

  @Test
  void aSegmentGoesOnlyWhenItsExpiryIsCommitted() {
    WindowBytesStoreSupplier windows = BloomeryStores.windowStore("rows", MINUTE, MINUTE, false);
    for (boolean commits : new boolean[] {false, true}) {
      WindowStore<Bytes, byte[]> store = task(folder).open(windows);
      store.put(key("a"), bytes("old"), 0);
      store.commit(Map.of(CHANGELOG, 0L));
      store.put(key("a"), bytes("new"), 600_000);
      assertThat(store.readOnly(IsolationLevel.READ_COMMITTED).fetch(key("a"), 600_000) == null)
          .isEqualTo(isExactlyOnce);
      if (commits) {
        store.commit(Map.of(CHANGELOG, 1L));
      }
      store.close();

      store = task(folder).open(windows);
      assertThat(show(store.fetch(key("a"), 0, Long.MAX_VALUE)))
          .isEqualTo(commits ? "600000=" + show(bytes("new")) : "0=" + show(bytes("old")));
      store.close();
    }
  }

  @Test
  void aLongTransactionIsKeptOnceItIsCommitted() {
    KeyValueStore<Bytes, byte[]> store = task(folder).open();
    for (int row = 0; row < 40_000; row++) {
      store.put(key("row" + row), bytes("kept"));
    }
    store.commit(Map.of(CHANGELOG, 0L));
    store.put(key("row0"), bytes("aborted"));
    store.close();

    store = task(folder).open();
    assertThat(Answers.rows(store.all(), any -> true))
        .hasSize(40_000)
        .allMatch(row -> row.endsWith(show(bytes("kept"))));
    store.close();
  }

  @Test
  void largeValuesComeBackAndArraysStayTheCallers() {
    byte[] large = new byte[300_000];
    Arrays.fill(large, (byte) 7);
    KeyValueStore<Bytes, byte[]> store = task(folder).open();
    byte[] small = bytes("small");
    store.put(key("a"), small);
    small[0] = 0;
    store.get(key("a"))[1] = 0;
    store.put(key("b"), large);
    store.commit(Map.of(CHANGELOG, 0L));
    store.get(key("a"))[2] = 0;
    store.put(key("a"), large);
    store.put(key("c"), bytes("aborted"));
    store.delete(key("b"));
    store.close();

    store = task(folder).open();
    assertThat(store.get(key("a"))).isEqualTo(bytes("small"));
    assertThat(store.get(key("b"))).isEqualTo(large);
    assertThat(store.get(key("c"))).isNull();
    store.close();
  }

  /** The store also syncs by itself, once a second. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void onlyAStoreWithNoChangelogSyncsEachCommit(boolean hasChangelog) throws IOException {
    Task task = task(folder);
    task.hasChangelog = hasChangelog;
    KeyValueStore<Bytes, byte[]> store = task.open();
    for (long offset = 0; offset < 100; offset++) {
      store.put(key("a"), bytes("" + offset));
      task.commit(store, offset);
    }
    assertThat(task.metric("writes-total")).isGreaterThanOrEqualTo(100);
    assertThat(task.metric("log-syncs-total") >= 100).isEqualTo(!hasChangelog);
    store.close();
  }
}
