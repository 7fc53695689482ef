package io.bloomery.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomery.Store;
import io.bloomery.cli.flags.KeyspaceFlags;
import io.bloomery.options.Options;
import io.bloomery.options.ReadMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyspaceSearchTest {
  @TempDir Path folder;

  /** Writes so many rows of 1 kB under each start of a key. */
  private Inspection storeOf(Map<String, Integer> families) {
    SplittableRandom random = new SplittableRandom(1);
    try (Store store = Store.open(folder, Options.builder().writeAheadLog(false).build())) {
      families.forEach(
          (start, rows) -> {
            for (int i = 0; i < rows; i++) {
              byte[] value = new byte[1000];
              random.nextBytes(value);
              store.put((start + i).getBytes(UTF_8), value);
            }
          });
      store.compact();
    }
    return new Inspection(folder, ReadMode.POSITIONAL);
  }

  private static List<String> namesFoundBy(KeyspaceSearch search) {
    List<String> names = new ArrayList<>();
    search.run(found -> names.add(found.name()));
    return names;
  }

  @Test
  void aKeyspaceCostsOneBlockHoweverManyRowsItHas() {
    try (Inspection store = storeOf(Map.of("\0", 1000, "a\0", 1000, "ab\0", 1000, "b\0", 1000))) {
      KeyspaceSearch search = new KeyspaceSearch(store, new KeyspaceFlags(), 4);

      assertThat(namesFoundBy(search)).containsExactly("a", "ab", "b");
      assertThat(search.isComplete()).isTrue();
      assertThat(store.stats().blockReads()).isLessThanOrEqualTo(8);
    }
  }

  @Test
  void aSearchThatLeapsStillFindsLargeKeyspacesAndThoseWithNamesOfTheirOwn() {
    Map<String, Integer> families =
        Map.of(
            "key",
            20_000,
            "key5\0",
            200,
            "logs\0",
            1,
            "order/",
            20_000,
            "orders\0",
            1,
            "users\0",
            1);
    try (Inspection store = storeOf(families)) {
      KeyspaceSearch search = new KeyspaceSearch(store, new KeyspaceFlags(), 100);

      assertThat(namesFoundBy(search)).containsExactly("key5", "logs", "orders", "users");
      assertThat(search.isComplete()).isFalse();
      assertThat(requireNonNull(search.looseSize()).bytes())
          .isCloseTo(41_000_000L, withinPercentage(5));
      assertThat(store.stats().blockReads()).isLessThan(5000);
    }
  }
}
