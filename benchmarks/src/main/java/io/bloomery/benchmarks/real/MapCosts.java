package io.bloomery.benchmarks.real;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.benchmarks.engine.BloomeryEngine;
import io.bloomery.benchmarks.real.Source.Row;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Rounds;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.map.Codec;
import io.bloomery.map.StoreMap;
import io.bloomery.options.KeyRange;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * What a {@link StoreMap} adds to a read. The same rows are read through a map, and from the store
 * itself with keys that are bytes already. All kinds of key run in one JVM, as in an application.
 * Encoding the key shows only in a miss, so hits and seeks are timed with the first kind alone.
 */
public record MapCosts(int orders, Rounds rounds, Stores stores, Consumer<String> progress) {
  static final String MAP = "Through a map";
  static final String RAW = "Raw bytes";

  private static final int ROWS_PER_QUESTION = 4;
  private static final int CLICKS_PER_USER = 10;
  private static final byte[] KEYSPACE = "rows\0".getBytes(UTF_8);
  private static final Instant START = Instant.parse("2026-12-01T00:00:00Z");

  record Click(UUID user, Instant time) {}

  record Order(String region, long customer, UUID id) {}

  /** Each function makes a new key, so that those of the questions lie in the order of asking. */
  private record Keys<K>(
      String title, Codec<K> codec, IntFunction<K> stored, IntFunction<K> missing) {}

  public Table run() {
    List<Row> rows = Source.ORDERS.rows(orders);
    Table table =
        new Table("maps", "Nanoseconds for a read", note(rows.size()), "Case", Table.Chart.NONE)
            .withRatio(MAP, RAW);
    IntFunction<String> text = row -> new String(rows.get(row).key(), UTF_8);
    for (Keys<?> keys :
        List.of(
            new Keys<>("String", Codec.STRING, text, row -> text.apply(row) + "/0"),
            new Keys<>("Long", Codec.LONG, row -> number(row), row -> number(~row)),
            new Keys<>(
                "Click", Codec.record(Click.class), row -> click(row, 0), row -> click(row, 1)),
            new Keys<>(
                "Order",
                Codec.record(Order.class),
                row -> order(text.apply(row), 0),
                row -> order(text.apply(row), 1)))) {
      progress.accept(keys.title + " keys");
      stores.inScratch(
          folder -> {
            try (Store store = Store.open(folder)) {
              measure(store, keys, rows, table);
            }
            return table;
          });
    }
    return table;
  }

  /** Returns another number for each seed. */
  private static long number(long seed) {
    return new SplittableRandom(seed).nextLong();
  }

  private static Click click(int row, int nanos) {
    int user = row / CLICKS_PER_USER;
    return new Click(
        new UUID(number(user), number(~user)),
        START.plusMillis(number(row) >>> 33).plusNanos(nanos));
  }

  private static Order order(String key, int offset) {
    String[] parts = key.split("/", -1);
    UUID id = UUID.fromString(parts[4]);
    return new Order(
        parts[0],
        Long.parseLong(parts[2]),
        new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits() + offset));
  }

  private <K> void measure(Store store, Keys<K> keys, List<Row> rows, Table table) {
    StoreMap<K, String> map = StoreMap.of(store, "rows", keys.codec, Codec.STRING);
    for (int row = 0; row < rows.size(); row++) {
      map.set(keys.stored.apply(row), new String(rows.get(row).value(), UTF_8));
    }
    new BloomeryEngine(store).settle();

    int count = rows.size() / ROWS_PER_QUESTION;
    int[] asked = new SplittableRandom(3).ints(count, 0, rows.size()).toArray();
    List<K> missing = IntStream.of(asked).mapToObj(keys.missing).toList();
    List<byte[]> rawMissing = whole(missing, keys.codec);
    System.gc(); // No round should pause for the garbage of the load.

    Timer timer = new Timer(rounds, count, keys.title, table);
    timer.time(
        "Miss", i -> map.get(missing.get(i)) == null, i -> store.get(rawMissing.get(i)) == null);
    if (keys.codec.equals(Codec.STRING)) {
      timeHitsAndSeeks(store, map, keys, rows, asked, timer);
    }
  }

  private <K> void timeHitsAndSeeks(
      Store store,
      StoreMap<K, String> map,
      Keys<K> keys,
      List<Row> rows,
      int[] asked,
      Timer timer) {
    List<K> stored = IntStream.of(asked).mapToObj(keys.stored).toList();
    List<byte[]> rawStored = whole(stored, keys.codec);
    int[] lengths = IntStream.of(asked).map(row -> rows.get(row).value().length).toArray();
    timer.time(
        "Hit",
        i -> map.getOrDefault(stored.get(i), "").length() == lengths[i],
        i -> requireNonNull(store.get(rawStored.get(i))).length == lengths[i]);
    timer.time(
        "Seek and " + Questions.ROWS_PER_SEEK + " rows",
        i -> firstLength(map.tailMap(stored.get(i)).entrySet().iterator()) == lengths[i],
        i -> firstLength(store, rawStored.get(i)) == lengths[i]);
  }

  private static <K> List<byte[]> whole(List<K> keys, Codec<K> codec) {
    return keys.stream()
        .map(codec::encode)
        .map(
            key -> ByteBuffer.allocate(KEYSPACE.length + key.length).put(KEYSPACE).put(key).array())
        .toList();
  }

  /** Reads the rows of one seek, and returns the length of the first value. */
  private static <K> int firstLength(Iterator<Map.Entry<K, String>> entries) {
    int first = entries.next().getValue().length();
    for (int row = 1; row < Questions.ROWS_PER_SEEK && entries.hasNext(); row++) {
      check(!entries.next().getValue().isEmpty());
    }
    return first;
  }

  private static int firstLength(Store store, byte[] from) {
    int first = 0;
    try (Cursor cursor = store.scan(KeyRange.from(from))) {
      for (int row = 0; row < Questions.ROWS_PER_SEEK && cursor.next(); row++) {
        int length = cursor.value().length;
        check(cursor.key().length > KEYSPACE.length && length > 0);
        first = row == 0 ? length : first;
      }
    }
    return first;
  }

  private static void check(boolean isRight) {
    if (!isRight) {
      throw new IllegalStateException("a read gave a wrong answer");
    }
  }

  private record Timer(Rounds rounds, int questions, String keys, Table table) {
    void time(String what, IntPredicate throughMap, IntPredicate raw) {
      List<Measure> nanos = rounds.time(List.of(inLaps(throughMap), inLaps(raw)));
      table.put(what + ", " + keys + " keys", MAP, nanos.get(0));
      table.put(what + ", " + keys + " keys", RAW, nanos.get(1));
    }

    private Runnable inLaps(IntPredicate isRight) {
      int[] next = {0};
      return () -> {
        check(isRight.test(next[0]));
        next[0] = next[0] + 1 == questions ? 0 : next[0] + 1;
      };
    }
  }

  private static String note(int rows) {
    return String.format(
        Locale.ROOT,
        "%,d JSON orders. `Click` and `Order` are records."
            + " Raw reads get ready keys and decode nothing.",
        rows);
  }
}
