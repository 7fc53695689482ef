package io.bloomery.kafka;

import static io.bloomery.kafka.Answers.ask;
import static io.bloomery.kafka.Answers.rows;
import static io.bloomery.kafka.Answers.show;
import static io.bloomery.kafka.Answers.value;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.internals.SessionWindow;
import org.apache.kafka.streams.query.MultiVersionedKeyQuery;
import org.apache.kafka.streams.query.VersionedKeyQuery;
import org.apache.kafka.streams.query.WindowKeyQuery;
import org.apache.kafka.streams.query.WindowRangeQuery;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;
import org.apache.kafka.streams.state.DslSessionParams;
import org.apache.kafka.streams.state.DslStoreSuppliers;
import org.apache.kafka.streams.state.DslWindowParams;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.VersionedBytesStore;
import org.apache.kafka.streams.state.WindowStore;
import org.apache.kafka.streams.state.internals.SessionKeySchema;
import org.apache.kafka.streams.state.internals.WindowKeySchema;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Seeded operations on window, session and versioned stores, in Bloomery and in Kafka's RocksDB.
 */
class SameWindowsTest {
  private static final Duration RETENTION = Duration.ofSeconds(100);
  private static final Duration SIZE = Duration.ofSeconds(10);
  private static final int STEPS = 2500;
  private static final long TODAY = 1_800_000_000_000L;

  @TempDir Path folder;

  /** One store, and the inputs that both engines are given alike. */
  private static final class Run {
    final Task task;
    final boolean isOurs;
    final Random random = new Random(1);
    final List<String> answers = new ArrayList<>();
    long now;

    Run(Task task, boolean isOurs, long start) {
      this.task = task;
      this.isOurs = isOurs;
      this.now = start;
    }

    /**
     * Mostly recent, and sometimes past the retention. Round, so that times repeat and meet bounds.
     */
    long time() {
      now += random.nextInt(4) == 0 ? 250 : 0;
      return Math.max(0, now - 500L * random.nextInt(random.nextInt(8) == 0 ? 400 : 30));
    }

    Bytes key() {
      return Answers.key(random);
    }

    Bytes bound() {
      return random.nextInt(4) == 0 ? null : key();
    }

    void add(int operation, Object answer) {
      answers.add("operation " + operation + ": " + show(answer));
    }

    /**
     * Kafka's stores lose rows of a range where one key is the start of another, so for them the
     * range is cut from all rows.
     */
    List<String> range(BiFunction<Bytes, Bytes, KeyValueIterator<Windowed<Bytes>, byte[]>> fetch) {
      Bytes first = bound();
      Bytes last = bound();
      if (first != null && last != null && first.compareTo(last) > 0) {
        return List.of();
      }
      return isOurs
          ? rows(fetch.apply(first, last), any -> true)
          : rows(
              fetch.apply(null, null),
              window ->
                  (first == null || window.key().compareTo(first) >= 0)
                      && (last == null || window.key().compareTo(last) <= 0));
    }
  }

  private void compare(long start, Consumer<Run> operations) {
    Run ours =
        new Run(
            new Task(
                folder.resolve("ours"),
                "bloomery.memtable.bytes",
                20_000,
                "bloomery.table.bytes",
                8000),
            true,
            start);
    Run kafkas = new Run(new Task(folder.resolve("kafkas")), false, start);
    operations.accept(ours);
    operations.accept(kafkas);
    Answers.assertSame(ours.answers, kafkas.answers);
    assertThat(new HashSet<>(ours.answers)).hasSizeGreaterThan(STEPS / 20);
  }

  @ParameterizedTest
  @CsvSource({"0, false", TODAY + ", false", TODAY + ", true"})
  void windowsAgree(long start, boolean duplicates) {
    compare(
        start,
        run -> {
          WindowStore<Bytes, byte[]> store =
              run.task.open(
                  run.isOurs
                      ? BloomeryStores.windowStore("rows", RETENTION, SIZE, duplicates)
                      : Stores.persistentWindowStore("rows", RETENTION, SIZE, duplicates));
          for (int step = 0; step < STEPS; step++) {
            windowStep(run, store);
          }
          store.close();
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @SuppressWarnings("deprecation") // The one constructor that every version has.
  void windowsThatAreEmittedOnCloseAgree(boolean isSliding) {
    DslWindowParams params =
        new DslWindowParams(
            "rows", RETENTION, SIZE, false, EmitStrategy.onWindowClose(), isSliding, true);
    compare(
        TODAY,
        run -> {
          DslStoreSuppliers engine =
              run.isOurs ? new BloomeryDslStoreSuppliers() : BuiltInDslStoreSuppliers.ROCKS_DB;
          WindowStore<Bytes, byte[]> store = run.task.open(engine.windowStore(params));
          for (int step = 0; step < STEPS; step++) {
            windowStep(run, store);
          }
          store.close();
        });
  }

  private static void windowStep(Run run, WindowStore<Bytes, byte[]> store) {
    Bytes key = run.key();
    long from = run.time();
    long to = from + 500L * run.random.nextInt(200);
    Instant first = Instant.ofEpochMilli(from);
    Instant last = Instant.ofEpochMilli(to);
    int operation = run.random.nextInt(24);
    switch (operation) {
      case 0 -> run.add(operation, store.fetch(key, from));
      case 1 -> run.add(operation, store.fetch(key, from, to));
      case 2 -> run.add(operation, store.backwardFetch(key, from, to));
      case 3 -> run.add(operation, run.range((a, b) -> store.fetch(a, b, from, to)));
      case 4 -> run.add(operation, run.range((a, b) -> store.backwardFetch(a, b, from, to)));
      case 5 ->
          run.add(
              operation,
              run.random.nextBoolean()
                  ? store.fetchAll(from, to)
                  : store.backwardFetchAll(from, to));
      case 6 -> run.add(operation, run.random.nextBoolean() ? store.all() : store.backwardAll());
      case 7 ->
          run.add(
              operation, ask(store, WindowKeyQuery.withKeyAndWindowStartRange(key, first, last)));
      case 8 ->
          run.add(
              operation,
              ask(
                  store,
                  run.random.nextBoolean()
                      ? WindowRangeQuery.withWindowStartRange(first, last)
                      : WindowRangeQuery.withKey(key)));
      case 9 ->
          run.task.restore(
              Stream.generate(
                      () ->
                          KeyValue.pair(
                              WindowKeySchema.toStoreKeyBinary(run.key(), run.time(), 0),
                              value(run.random)))
                  .limit(4)
                  .toList());
      default -> store.put(key, value(run.random), from);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, false", TODAY + ", false", TODAY + ", true"})
  @SuppressWarnings("deprecation") // The one constructor that every version has.
  void sessionsAgree(long start, boolean emitsOnClose) {
    DslSessionParams params =
        new DslSessionParams(
            "rows",
            RETENTION,
            emitsOnClose ? EmitStrategy.onWindowClose() : EmitStrategy.onWindowUpdate());
    compare(
        start,
        run -> {
          DslStoreSuppliers engine =
              run.isOurs ? new BloomeryDslStoreSuppliers() : BuiltInDslStoreSuppliers.ROCKS_DB;
          SessionStore<Bytes, byte[]> store = run.task.open(engine.sessionStore(params));
          for (int step = 0; step < STEPS; step++) {
            sessionStep(run, store, emitsOnClose);
          }
          store.close();
        });
  }

  private static void sessionStep(
      Run run, SessionStore<Bytes, byte[]> store, boolean emitsOnClose) {
    Bytes key = run.key();
    long end = run.time();
    long start = Math.max(0, end - 500L * run.random.nextInt(2));
    long later = end + 500L * run.random.nextInt(100);
    Windowed<Bytes> session = new Windowed<>(key, new SessionWindow(start, end));
    int operation = run.random.nextInt(22);
    switch (operation) {
      case 0 -> run.add(operation, store.fetchSession(key, start, end));
      case 1 -> run.add(operation, store.findSessions(key, end, later));
      case 2 -> run.add(operation, store.backwardFindSessions(key, end, later));
      case 3 -> run.add(operation, run.range((a, b) -> store.findSessions(a, b, end, later)));
      case 4 -> run.add(operation, run.range(store::backwardFetch));
      case 5 -> run.add(operation, ask(store, WindowRangeQuery.withKey(key)));
      case 6 ->
          run.add(
              operation, emitsOnClose ? store.findSessions(end, later) : store.backwardFetch(key));
      case 7 -> store.remove(session);
      case 8 ->
          run.task.restore(
              List.of(KeyValue.pair(SessionKeySchema.toBinary(session), Task.bytes("restored"))));
      default -> store.put(session, Task.bytes("v" + run.random.nextInt(100)));
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, TODAY})
  void versionsAgree(long start) {
    compare(
        start,
        run -> {
          VersionedBytesStore store =
              (VersionedBytesStore)
                  run.task.open(
                      run.isOurs
                          ? BloomeryStores.versionedKeyValueStore("rows", RETENTION)
                          : Stores.persistentVersionedKeyValueStore("rows", RETENTION));
          for (int step = 0; step < 2 * STEPS; step++) {
            versionStep(run, store);
          }
          store.close();
        });
  }

  private static void versionStep(Run run, VersionedBytesStore store) {
    Bytes key = Bytes.wrap(new byte[run.random.nextInt(8)]);
    long time = run.time();
    int operation = run.random.nextInt(10);
    switch (operation) {
      case 0 -> run.add(operation, store.get(key));
      case 1, 2 -> run.add(operation, store.get(key, time));
      case 3 -> run.add(operation, store.delete(key, time));
      case 4 ->
          run.add(
              operation,
              ask(store, VersionedKeyQuery.withKey(key).asOf(Instant.ofEpochMilli(time))));
      case 5 -> {
        // What is older than the retention goes at a moment that Kafka does not specify.
        MultiVersionedKeyQuery<Bytes, byte[]> query =
            MultiVersionedKeyQuery.<Bytes, byte[]>withKey(key)
                .fromTime(Instant.ofEpochMilli(Math.max(time, run.now - RETENTION.toMillis())))
                .toTime(Instant.ofEpochMilli(run.now));
        run.add(
            operation,
            ask(
                store,
                run.random.nextBoolean()
                    ? query.withAscendingTimestamps()
                    : query.withDescendingTimestamps()));
      }
      case 6 -> run.task.restore(List.of(KeyValue.pair(key, value(run.random))), time);
      default -> run.add(operation, store.put(key, value(run.random), time));
    }
  }
}
