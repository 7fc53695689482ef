package io.bloomery.promises;

import static io.bloomery.promises.GoldenStores.EXPIRY;
import static io.bloomery.promises.GoldenStores.WRITTEN;

import io.bloomery.Store;
import io.bloomery.map.Codec;
import io.bloomery.map.StoreMap;
import io.bloomery.options.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/**
 * The history behind testdata/v3/maps and its backup. Those files are never written again.
 *
 * <p>The store has default options, so its JSON values are packed against a dictionary. It was
 * opened twice, and killed with a sync mark and an unsynced write in its log. The backup is from
 * the end of the first open.
 */
final class GoldenMaps {
  static final int ORDERS = 600;
  static final int ORDERS_IN_BACKUP = 500;

  record Place(String region, int shop) {}

  record OrderKey(Place place, long customer, Instant time, UUID id) {}

  private GoldenMaps() {}

  static StoreMap<OrderKey, String> orders(Store store) {
    return StoreMap.of(store, "orders", Codec.record(OrderKey.class), Codec.STRING);
  }

  static StoreMap<String, Long> counts(Store store) {
    return StoreMap.of(store, "counts", Codec.STRING, Codec.LONG);
  }

  /** Keys rise with their numbers, through negative numbers and times, and a zero in a string. */
  static OrderKey key(int number) {
    String region = new String[] {"eu", "eu\0", "zürich"}[number / 200];
    return new OrderKey(
        new Place(region, number / 50 - 5),
        number / 10 - 30L,
        Instant.EPOCH.plusMillis(1500L * (number - 300)),
        new UUID(0x9e3779b97f4a7c15L * number, number));
  }

  static String value(int number) {
    return "{\"state\":\"%s\",\"cents\":%s,\"item\":\"anvil-%s\",\"note\":\"leave it with the neighbour\"}"
        .formatted(number % 3 == 0 ? "shipped" : "paid", 37 * number, number % 11);
  }

  /** Returns the first so many orders in key order, without those that have expired. */
  static Map<OrderKey, String> rows(int count, boolean hasExpired) {
    Map<OrderKey, String> rows = new LinkedHashMap<>();
    for (int number = 0; number < count; number++) {
      if (!(hasExpired && GoldenStores.expires(number))) {
        rows.put(key(number), value(number));
      }
    }
    return rows;
  }

  /** Writes the store and its backup into the folder that the argument names. */
  public static void main(String[] args) throws IOException {
    Path work = Files.createTempDirectory("golden");
    Options options = Options.builder().clock(InstantSource.fixed(WRITTEN)).build();
    try (Store store = Store.open(work.resolve("store"), options)) {
      put(store, 0, ORDERS_IN_BACKUP - 20);
      store.flush();
      put(store, ORDERS_IN_BACKUP - 20, ORDERS_IN_BACKUP);
      store.backup(work.resolve("backup"));
    }
    try (Store store = Store.open(work.resolve("store"), options)) {
      put(store, ORDERS_IN_BACKUP, ORDERS);
      store.sync();
      counts(store).set("orders", (long) -ORDERS);
      GoldenStores.copy(work.resolve("store"), Path.of(args[0], "maps"));
    }
    GoldenStores.copy(work.resolve("backup"), Path.of(args[0], "maps-backup"));
  }

  private static void put(Store store, int from, int until) {
    for (int number = from; number < until; number++) {
      if (GoldenStores.expires(number)) {
        orders(store).set(key(number), value(number), Duration.between(WRITTEN, EXPIRY));
      } else {
        orders(store).set(key(number), value(number));
      }
    }
  }
}
