package io.bloomery.promises;

import static io.bloomery.promises.GoldenStores.EXPIRY;
import static io.bloomery.promises.GoldenStores.WRITTEN;
import static io.bloomery.rig.Fixtures.bytes;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.options.Compression;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The history behind the stores "bloom", "ribbon" and "unfiltered" in testdata/v2 and v3. Those
 * files are never written again: a new format version gets a new folder.
 *
 * <p>Each store has a merged table with every key and one large value, a table with entries and two
 * layers of range deletions, a table with a range deletion alone, and range deletions in its log.
 * Rows are numbered through the tenants, forty to each.
 */
final class GoldenStoresV2 {
  static final int KEYS = 600;
  static final int ROWS_PER_TENANT = 40;
  static final int LARGE = 450;

  private static final Map<String, Options.Builder> SETTINGS =
      Map.of(
          "bloom",
              Options.builder()
                  .filter(FilterPolicy.bloom(16))
                  .prefixLength(10)
                  .compression(Compression.NONE),
          "ribbon",
              Options.builder()
                  .filter(FilterPolicy.ribbon(9))
                  .prefixDelimiter((byte) '/', 3)
                  .compression(Compression.LZ4),
          "unfiltered", Options.builder().filter(FilterPolicy.none()).compression(Compression.LZ4));

  private GoldenStoresV2() {}

  static String tenant(int tenant) {
    return "tenant/" + (10 + tenant) + "/";
  }

  static String key(int number) {
    return tenant(number / ROWS_PER_TENANT) + "orders/" + (1000 + number);
  }

  /** Returns the value in the oldest table. */
  static String firstValue(int number) {
    return number == LARGE ? "large ".repeat(2750) : "value " + number;
  }

  /** Returns the value that the tables hold, or null for a key that they delete. */
  static String flushedValue(int number) {
    if (number == 85) {
      return "put between range deletions";
    }
    boolean isDeleted = number == 7 || isIn(number, 80, 130) || isIn(number, 320, 360);
    return isDeleted ? null : firstValue(number);
  }

  /** Returns the final value, or null for a key that was deleted in a table or in the log. */
  static String lastValue(int number) {
    if (number == 210) {
      return "only in the log";
    }
    return isIn(number, 200, 240) || number >= 590 ? null : flushedValue(number);
  }

  private static boolean isIn(int number, int from, int until) {
    return from <= number && number < until;
  }

  /** Returns the final rows, as {@link GoldenStores#rowsOf} gives them. */
  static NavigableMap<String, String> rows(boolean hasExpired) {
    NavigableMap<String, String> rows = new TreeMap<>();
    for (int number = 0; number < KEYS; number++) {
      boolean expires = GoldenStores.expires(number);
      if (lastValue(number) != null && !(hasExpired && expires)) {
        rows.put(key(number), GoldenStores.row(lastValue(number), expires ? EXPIRY : null));
      }
    }
    return rows;
  }

  /** Writes the stores into the folder that the argument names. */
  public static void main(String[] args) throws IOException {
    for (String name : SETTINGS.keySet()) {
      Path work = Files.createTempDirectory("golden");
      Path target = Path.of(args[0], name);
      Options options =
          SETTINGS.get(name).autoCompaction(false).clock(InstantSource.fixed(WRITTEN)).build();
      try (Store store = Store.open(work, options)) {
        write(store);
        if (name.equals("bloom")) {
          GoldenStores.copy(work, target); // As a killed process leaves it.
          continue;
        }
      }
      GoldenStores.copy(work, target);
    }
  }

  private static void write(Store store) {
    WriteBatch all = new WriteBatch();
    for (int number = 0; number < KEYS; number++) {
      put(all, number, firstValue(number));
    }
    store.write(all);
    store.compact();

    store.deleteRange(KeyRange.prefix(bytes(tenant(2))));
    Snapshot betweenLayers = store.snapshot();
    store.write(put(new WriteBatch(), 85, flushedValue(85)).delete(bytes(key(7))));
    store.deleteRange(KeyRange.between(bytes(key(100)), bytes(key(130))));
    store.flush();
    betweenLayers.close();

    store.deleteRange(KeyRange.prefix(bytes(tenant(8))));
    store.flush();

    WriteBatch logged = put(new WriteBatch(), 205, "deleted in its own batch");
    logged.deleteRange(KeyRange.prefix(bytes(tenant(5))));
    store.write(put(logged, 210, lastValue(210)));
    store.deleteRange(KeyRange.from(bytes(key(590))));
  }

  private static WriteBatch put(WriteBatch batch, int number, String value) {
    return GoldenStores.expires(number)
        ? batch.put(bytes(key(number)), bytes(value), EXPIRY)
        : batch.put(bytes(key(number)), bytes(value));
  }
}
