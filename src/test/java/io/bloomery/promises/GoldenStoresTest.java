package io.bloomery.promises;

import static io.bloomery.promises.GoldenStores.EXPIRY;
import static io.bloomery.promises.GoldenStores.WRITTEN;
import static io.bloomery.promises.GoldenStores.rowsOf;
import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.contentsOf;
import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.manual;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.version.ManifestFile;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.RealFiles;
import io.bloomery.stats.FilterKind;
import io.bloomery.stats.TableStats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What users stored with a release opens, whole, in every later one. */
class GoldenStoresTest {
  @TempDir Path folder;
  @TempDir Path elsewhere;

  private boolean isFormat1;

  private void copy(String name) throws IOException {
    GoldenStores.copy(Path.of("testdata", name), folder);
    isFormat1 = name.startsWith("v1");
  }

  private static Options.Builder at(Instant now) {
    return manual().clock(InstantSource.fixed(now));
  }

  private Store open(Options.Builder options) {
    return RealFiles.openUnsynced(folder, options);
  }

  private NavigableMap<String, String> rows(boolean hasExpired) {
    return isFormat1 ? GoldenStores.rows(hasExpired) : GoldenStoresV2.rows(hasExpired);
  }

  /** Asks for every key that the store ever had, and scans by prefixes that its filters hold. */
  private void assertHolds(Store store, Map<String, String> rows) {
    for (int number = 0; number < (isFormat1 ? GoldenStores.KEYS : GoldenStoresV2.KEYS); number++) {
      String key = isFormat1 ? GoldenStores.key(number) : GoldenStoresV2.key(number);
      byte[] value = store.get(bytes(key));
      assertThat(value == null ? null : new String(value, UTF_8))
          .as(key)
          .isEqualTo(rows.containsKey(key) ? rows.get(key).replace(" until " + EXPIRY, "") : null);
    }
    Map<String, String> scanned = new TreeMap<>();
    IntStream.range(0, 40)
        .mapToObj(group -> isFormat1 ? "key" + (100 + group) : GoldenStoresV2.tenant(group))
        .forEach(prefix -> scanned.putAll(rowsOf(store, KeyRange.prefix(bytes(prefix)))));
    assertThat(scanned).isEqualTo(rows);
    assertThat(rowsOf(store, KeyRange.all().reversed())).isEqualTo(rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1/bloom", "v1/ribbon", "v2/bloom", "v2/unfiltered"})
  void aBackupFromBeforeTheUpgradeGoesOnAfterIt(String name) throws IOException {
    copy(name);
    Path backup = elsewhere.resolve("backup");
    for (boolean readOnly : List.of(true, true, false, true)) {
      try (Store store = open(at(WRITTEN).readOnly(readOnly))) {
        store.backup(backup);
      }
      try (Store copy = RealFiles.openUnsynced(backup, at(WRITTEN).readOnly(true))) {
        assertHolds(copy, rows(false));
      }
    }
    Path twin = Files.createDirectory(elsewhere.resolve("twin"));
    GoldenStores.copy(Path.of("testdata", name), twin);
    try (Store other = RealFiles.openUnsynced(twin, at(WRITTEN).readOnly(true))) {
      assertThatThrownBy(() -> other.backup(backup))
          .hasMessageContaining("not a backup of this store");
    }
  }

  private static int manifestVersion(Path store) {
    return ManifestFile.versionOf(ManifestFile.bytesOf(new LocalDisk(), store.resolve("MANIFEST")));
  }

  private List<Integer> tableVersions() throws IOException {
    List<Integer> versions = new ArrayList<>();
    for (Path table : files(folder, ".sst")) {
      versions.add(new PageReader(table).version);
    }
    return versions;
  }

  @ParameterizedTest
  @CsvSource({
    "v1/bloom, BLOOM, 6, 0",
    "v1/ribbon, RIBBON, 6, 0",
    "v1/unfiltered, NONE, 0, 0",
    "v2/bloom, BLOOM, 10, 0",
    "v2/ribbon, RIBBON, 0, 3",
    "v2/unfiltered, NONE, 0, 0",
    "v3/bloom, BLOOM, 10, 0",
    "v3/ribbon, RIBBON, 0, 3",
    "v3/unfiltered, NONE, 0, 0"
  })
  void opensWholeAndKeepsItsSettings(String name, FilterKind kind, int length, int depth)
      throws IOException {
    copy(name);
    assertThat(Store.verify(folder).problems()).isEmpty();
    try (Store store = open(at(WRITTEN).autoCompaction(true))) {
      assertHolds(store, rows(false));
      assertThat(store.stats().tableStats()).extracting(TableStats::filterKind).contains(kind);
      assertThat(store.stats().prefixChecks() > 0).isEqualTo(kind != FilterKind.NONE);
    }
    try (Store store = open(at(EXPIRY))) {
      assertHolds(store, rows(true));
      store.compact();
      assertHolds(store, rows(true));
      assertThat(store.stats().tableStats())
          .extracting(TableStats::filterKind, TableStats::prefixLength, TableStats::prefixDepth)
          .containsExactly(tuple(kind, length, depth));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "v1/bloom",
        "v1/ribbon",
        "v1/unfiltered",
        "v2/bloom",
        "v2/ribbon",
        "v3/bloom",
        "v3/ribbon"
      })
  void readingAndCopyingChangeNoByte(String name) throws IOException {
    copy(name);
    Map<String, String> before = contentsOf(folder);
    try (Store store = open(at(WRITTEN).readOnly(true))) {
      assertHolds(store, rows(false));
      store.checkpoint(elsewhere.resolve("checkpoint"));
    }
    assertThat(Store.verify(folder).problems()).isEmpty();
    assertThat(Store.repair(folder, elsewhere.resolve("repaired")).losses()).isEmpty();
    assertThat(contentsOf(folder)).isEqualTo(before);

    for (Path copy : List.of(elsewhere.resolve("checkpoint"), elsewhere.resolve("repaired"))) {
      assertThat(manifestVersion(copy)).isEqualTo(3);
      try (Store store = RealFiles.openUnsynced(copy, at(WRITTEN))) {
        assertHolds(store, rows(false));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1/bloom", "v1/ribbon", "v1/unfiltered"})
  void theFirstWritableOpenReplacesTheManifestAndLeavesTheTablesToAMerge(String name)
      throws IOException {
    copy(name);
    assertThat(manifestVersion(folder)).isOne();
    try (Store store = open(at(WRITTEN))) {
      assertThat(manifestVersion(folder)).isEqualTo(3);
      for (Path table : files(Path.of("testdata", name), ".sst")) {
        assertThat(folder.resolve(table.getFileName())).hasSameBinaryContentAs(table);
      }
      store.compact();
    }
    assertThat(tableVersions()).containsExactly(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1/bloom", "v1/ribbon", "v1/unfiltered"})
  void format1TakesWritesAndRangeDeletions(String name) throws IOException {
    copy(name);
    NavigableMap<String, String> rows = rows(false);
    try (Store store = open(at(WRITTEN))) {
      store.deleteRange(KeyRange.between(bytes("key10250"), bytes("key11700")));
      store.write(
          new WriteBatch()
              .put(bytes("key11000"), bytes("back"))
              .delete(bytes("key10000"))
              .deleteRange(KeyRange.from(bytes("key12900"))));
      rows.subMap("key10250", "key11700").clear();
      rows.put("key11000", "back");
      rows.remove("key10000");
      rows.tailMap("key12900").clear();
      assertHolds(store, rows);
    }
    try (Store store = open(at(WRITTEN))) {
      assertHolds(store, rows);
      store.flush();
    }
    assertThat(tableVersions()).contains(1, 3);
    assertThat(Store.verify(folder).problems()).isEmpty();
    try (Store store = open(at(WRITTEN))) {
      assertHolds(store, rows);
      store.compact();
      assertHolds(store, rows);
    }
  }
}
