package io.bloomery.promises;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.files;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.options.KeyRange;
import io.bloomery.promises.PageReader.Found;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.JsonRows;
import io.bloomery.rig.RealFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The format pages are enough to find keys in tables, through their filters and range deletions.
 */
class PageReaderTest {
  /** Returns a golden store's tables, oldest first. */
  private static List<PageReader> tablesOf(String store) throws IOException {
    List<PageReader> tables = new ArrayList<>();
    for (Path file : files(Path.of("testdata", store), ".sst")) {
      tables.add(new PageReader(file));
    }
    return tables;
  }

  @ParameterizedTest
  @CsvSource({
    "1, bloom, 1, false",
    "1, ribbon, 2, true",
    "1, unfiltered, 0, true",
    "2, bloom, 1, false",
    "2, ribbon, 2, true",
    "2, unfiltered, 0, true",
    "3, bloom, 1, false",
    "3, ribbon, 2, false",
    "3, unfiltered, 0, false"
  })
  void findsEveryKeyAndRejectsMissingOnes(int version, String store, int kind, boolean isCompressed)
      throws IOException {
    int keys = version == 1 ? GoldenStores.KEYS : GoldenStoresV2.KEYS;
    IntFunction<String> key = version == 1 ? GoldenStores::key : GoldenStoresV2::key;
    IntFunction<String> value =
        version == 1 ? GoldenStores::firstValue : GoldenStoresV2::firstValue;
    PageReader table = tablesOf("v" + version + "/" + store).get(0);
    assertThat(table.version).isEqualTo(version);
    assertThat(table.filter.kind).isEqualTo(kind);

    for (int number = 0; number < keys; number++) {
      assertThat(table.find(key.apply(number) + "x")).isNull();
    }
    // With no filter, only the keys past the last one and before the large one cost no read.
    assertThat(table.blocksRead).isBetween(kind == 0 ? keys - 2 : 0, kind == 0 ? keys : 10);

    for (int number = 0; number < keys; number++) {
      Found found = table.find(key.apply(number));
      assertThat(found.value()).isEqualTo(value.apply(number));
      assertThat(found.expiry())
          .isEqualTo(
              GoldenStores.expires(number) ? GoldenStores.EXPIRY.toEpochMilli() * 1_000_000 : null);
      assertThat(table.filter.mayHoldKeysThatStartWith(key.apply(number))).isTrue();
    }
    assertThat(table.blocksInflated > 0).isEqualTo(isCompressed);
    assertThat(table.outlinesChecked).isEqualTo(version == 1 ? 0 : 1);
    assertThat(table.filter.mayHoldKeysThatStartWith("tenant/99/")).isEqualTo(kind == 0);
  }

  @Test
  void asksAboutAPrefixAtEachDepth() throws IOException {
    PageFilter filter = tablesOf("v2/ribbon").get(0).filter;
    assertThat(List.of("ten", "tenant/", "tenant/9", "tenant/11/in", "tenant/11/orders/none/"))
        .allMatch(filter::mayHoldKeysThatStartWith);
    assertThat(List.of("user/", "tenant/99/or", "tenant/11/invoices/"))
        .noneMatch(filter::mayHoldKeysThatStartWith);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v2/bloom", "v2/ribbon", "v2/unfiltered", "v3/bloom", "v3/ribbon"})
  void rangeDeletionsHideTheKeysOfOlderTables(String store) throws IOException {
    List<PageReader> tables = tablesOf(store);
    assertThat(tables).extracting(table -> table.layers).containsExactly(0, 2, 1);
    for (int number = 0; number < GoldenStoresV2.KEYS; number++) {
      String key = GoldenStoresV2.key(number);
      Found newest =
          tables.stream()
              .map(table -> table.find(key))
              .filter(Objects::nonNull)
              .reduce((older, newer) -> newer)
              .orElseThrow();
      assertThat(newest.value()).as(key).isEqualTo(GoldenStoresV2.flushedValue(number));
    }
  }

  /** Reaches what the small golden tables do not: long chains, and versions that span blocks. */
  @Test
  void readsEachSnapshotOfATableThatTheEngineHasJustWritten(@TempDir Path folder)
      throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    List<String> keys = IntStream.range(0, 300).mapToObj(GoldenStoresV2::key).toList();
    Map<String, String> rows = new HashMap<>();
    Map<Long, Map<String, String>> seenAt = new HashMap<>();
    List<Snapshot> snapshots = new ArrayList<>();
    try (Store store = RealFiles.openUnsynced(folder, Fixtures.manual())) {
      for (long sequence = 1; sequence <= 3000; sequence++) {
        int at = random.nextInt(keys.size() - 5);
        if (random.nextInt(20) == 0) {
          store.deleteRange(KeyRange.between(bytes(keys.get(at)), bytes(keys.get(at + 5))));
          keys.subList(at, at + 5).forEach(rows::remove);
        } else {
          String value =
              (sequence % 3 == 0 ? "" : keys.get(at) + new String(JsonRows.value(0, at), UTF_8))
                  + (sequence + " ").repeat(random.nextInt(50) == 0 ? 9000 : random.nextInt(40));
          if (random.nextBoolean()) {
            store.put(bytes(keys.get(at)), bytes(value));
          } else {
            store.put(bytes(keys.get(at)), bytes(value), Duration.ofDays(1));
          }
          rows.put(keys.get(at), value);
        }
        if (sequence % 500 == 0) {
          snapshots.add(store.snapshot());
          seenAt.put(sequence, Map.copyOf(rows));
        }
      }
      store.flush();
      snapshots.forEach(Snapshot::close);
    }

    assertThat(files(folder, ".sst")).hasSize(1);
    PageReader table = new PageReader(files(folder, ".sst").get(0));
    seenAt.forEach(
        (sequence, seen) -> {
          for (String key : keys) {
            Found found = table.find(key, sequence);
            assertThat(found == null ? null : found.value())
                .as("%s at %d", key, sequence)
                .isEqualTo(seen.get(key));
          }
        });
    assertThat(table.layers).isEqualTo(5);
    assertThat(table.outlinesChecked).isPositive();
    assertThat(table.dictionary).isNotEmpty();
    assertThat(table.valuesUnpacked).isPositive();
  }

  @Test
  void readsTheExampleOfFormat2() throws IOException {
    PageReader table = new PageReader(Path.of("testdata/v2/golden.sst"));
    assertThat(table.identity).isEqualTo(0x0123456789abcdefL);
    assertThat(table.find("farm/ant")).isEqualTo(new Found(1, null, "small"));
    assertThat(table.find("farm/bee")).isEqualTo(new Found(4, null, null));
    assertThat(table.find("farm/bee", 3)).isEqualTo(new Found(2, null, "busy"));
    assertThat(table.find("farm/cat").value()).isEqualTo("nine");
    assertThat(table.find("farm/dog")).isEqualTo(new Found(5, null, null));
    assertThat(table.find("farm/dog", 4)).isNull();
    assertThat(table.find("farm/f")).isNull();
    assertThat(table.filter.mayHoldKeysThatStartWith("farm/")).isTrue();
    assertThat(table.filter.mayHoldKeysThatStartWith("fen/")).isFalse();
  }

  @Test
  void readsTheExampleOfFormat1() throws IOException {
    PageReader table = new PageReader(Path.of("testdata/golden.sst"));
    assertThat(table.find("ant")).isEqualTo(new Found(1, null, "small"));
    assertThat(table.find("bee")).isEqualTo(new Found(4, null, null));
    assertThat(table.find("cat").value()).isEqualTo("nine");
  }
}
