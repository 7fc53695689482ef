package io.bloomery.api;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.during;
import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.error.CorruptionException;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.ChildJvm;
import io.bloomery.rig.RealFiles;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Keys such as {@code tenant/1742/orders/2026-12-01/93}, long keys, and large values beside small
 * ones.
 */
class RealKeysTest {
  @TempDir Path folder;

  private static byte[] order(int tenant, int day, int number) {
    return bytes("tenant/%d/orders/2026-12-%02d/%d".formatted(tenant, day, number));
  }

  /** Even tenants have orders on odd days, spread over three runs. */
  private static void load(Store store) {
    for (int run = 0; run < 3; run++) {
      for (int tenant = 1000; tenant < 1400; tenant += 2) {
        for (int row = run; row < 150; row += 3) {
          store.put(order(tenant, 1 + 2 * (row / 15), row), noise(row, 8));
        }
      }
      store.flush();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tenant/%d1/",
        "tenant/%d0/invoices/",
        "tenant/%d0/orders/2026-12-04/",
        "tenant/%d1/ord"
      })
  void aMissingPrefixAtAnyDepthReadsAlmostNothing(String pattern) {
    try (Store store = RealFiles.openUnsynced(folder, manual().prefixDelimiter((byte) '/', 4))) {
      load(store);
    }
    List<KeyRange> ranges = new ArrayList<>();
    for (int tens = 100; tens < 140; tens++) {
      String prefix = pattern.formatted(tens);
      ranges.add(KeyRange.prefix(bytes(prefix)));
      ranges.add(KeyRange.between(bytes(prefix + "2"), bytes(prefix + "7")).reversed());
    }
    assertThat(blocksRead(ranges, true) * 20)
        .isLessThanOrEqualTo(blocksRead(ranges, false))
        .isLessThan(ranges.size() * 3L);
  }

  private long blocksRead(List<KeyRange> ranges, boolean useFilters) {
    try (Store store = RealFiles.openUnsynced(folder, manual().useFilters(useFilters))) {
      return during(
              store, () -> ranges.forEach(range -> assertThat(keysOf(store, range)).isEmpty()))
          .blockReads();
    }
  }

  @Test
  void theRuleCanChangeAtAnyOpenAndEachTableKeepsItsOwn() {
    try (Store store = RealFiles.openUnsynced(folder, manual().prefixLength(11))) {
      load(store);
    }
    try (Store store = RealFiles.openUnsynced(folder, manual().prefixDelimiter((byte) '/', 2))) {
      store.put(order(1000, 2, 0), new byte[0]);
      store.flush();
      assertThat(store.stats().tableStats())
          .extracting(TableStats::prefixLength)
          .containsExactly(0, 11, 11, 11);
      assertThat(keysOf(store, KeyRange.prefix(bytes("tenant/1000/")))).hasSize(151);
    }
    try (Store store = RealFiles.openUnsynced(folder, manual())) {
      store.rebuildFilters();
      assertThat(store.stats().tableStats()).extracting(TableStats::prefixDepth).containsOnly(2);
    }
    assertThatThrownBy(() -> Options.builder().prefixDelimiter((byte) '/', 0))
        .hasMessageContaining("depth");
  }

  @Test
  void keysAreStoredWithoutTheirSharedStart() {
    try (Store store = RealFiles.openUnsynced(folder, manual())) {
      load(store);
      store.compact();
      assertThat(store.stats().tableBytes())
          .as("with 32 bytes of key and 8 of value")
          .isLessThan(30_000 * 26);
    }
  }

  @Test
  void aScanOfASmallRowDoesNotReadTheLargeValueBesideIt() {
    try (Store store = RealFiles.openUnsynced(folder, manual())) {
      for (int row = 0; row < 5; row++) {
        store.put(key(row), noise(row, row % 2 == 0 ? 2 << 20 : 10));
      }
      store.flush();
      for (KeyRange range :
          List.of(
              KeyRange.from(key(1)),
              KeyRange.prefix(key(1)),
              KeyRange.between(key(0), key(2)).reversed())) {
        Stats scan =
            during(
                store,
                () -> {
                  try (Cursor cursor = store.scan(range)) {
                    assertThat(cursor.next()).isTrue();
                    assertThat(cursor.value()).isEqualTo(noise(1, 10));
                  }
                });
        assertThat(scan.bytesRead()).isLessThan(5000);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"8, 1.0", "100, 1.0", "400, 1.0", "1000, 1.3"})
  void aBlockLiesInOnePage(int valueBytes, double mostPages) {
    try (Store store = RealFiles.openUnsynced(folder, manual())) {
      IntStream.range(0, 3000).forEach(row -> store.put(key(row), noise(row, valueBytes)));
      store.flush();
      double pages =
          IntStream.range(0, 3000)
              .mapToObj(row -> store.explain(key(row)).steps().get(1).blocks().get(0))
              .mapToLong(
                  block -> (block.offset() + block.size() - 1) / 4096 - block.offset() / 4096 + 1)
              .average()
              .orElseThrow();
      assertThat(pages).isLessThanOrEqualTo(mostPages);
    }
  }

  @Test
  void aTableOfACopyThatWentItsOwnWayIsRefused() throws IOException {
    for (String name : List.of("a", "b")) {
      try (Store store = RealFiles.openUnsynced(folder.resolve(name), manual())) {
        store.put(key(0), bytes(name));
        store.flush();
      }
    }
    Path table = files(folder.resolve("a"), ".sst").get(0);
    Path twin = folder.resolve("b").resolve(table.getFileName());
    assertThat(twin).hasSize(Files.size(table));
    Files.write(table, Files.readAllBytes(twin));
    assertThatThrownBy(() -> Store.open(folder.resolve("a")))
        .isInstanceOf(CorruptionException.class)
        .hasMessageContaining(table.toString());
    assertThat(Store.verify(folder.resolve("a")).problems()).hasSize(1);
    assertThat(Store.repair(folder.resolve("a"), folder.resolve("c")).losses()).hasSize(1);
  }

  @Test
  void longKeysThatDifferAtTheEndLoadAndReopenInASmallHeap() throws Exception {
    try (ChildJvm child = ChildJvm.withHeap("128m", LongKeys.class, folder)) {
      assertThat(child.finish()).containsExactly("60000 rows, index under a megabyte: true");
    }
  }

  static final class LongKeys {
    private LongKeys() {}

    public static void main(String[] arguments) {
      try (Store store = RealFiles.openUnsynced(Path.of(arguments[0]), Options.builder())) {
        IntStream.range(0, 60_000).forEach(row -> store.put(longKey(row), noise(row, 100)));
      }
      try (Store store = RealFiles.openUnsynced(Path.of(arguments[0]), Options.builder())) {
        long found =
            IntStream.range(0, 60_000)
                .filter(row -> Arrays.equals(store.get(longKey(row)), noise(row, 100)))
                .count();
        System.out.println(
            found + " rows, index under a megabyte: " + (store.stats().indexBytes() < 1 << 20));
      }
    }

    private static byte[] longKey(int row) {
      return ByteBuffer.allocate(4096).putInt(4092, row * 7919 % 60_000).array();
    }
  }
}
