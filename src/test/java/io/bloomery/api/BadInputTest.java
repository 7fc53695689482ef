package io.bloomery.api;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.contentsOf;
import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.StoreReader;
import io.bloomery.WriteBatch;
import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.error.StoreLockedException;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.version.Lineage;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.ManifestFile;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.options.SharedBlockCache;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.UnsyncedDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest {
  private static final byte[] K = bytes("k");

  @TempDir Path folder;

  private static void refused(String cause, Runnable call) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(cause);
  }

  @Test
  void aBadOptionIsRefusedByNameWhereItIsGiven() {
    refused("memtableBytes", () -> Options.builder().memtableBytes(0));
    refused("memtableBytes", () -> Options.builder().memtableBytes(Long.MAX_VALUE));
    refused("tableBytes", () -> Options.builder().tableBytes(-1));
    refused("blockCacheBytes", () -> Options.builder().blockCacheBytes(-1));
    refused("prefixLength", () -> Options.builder().prefixLength(-1));
    refused("filter", () -> Options.builder().filter(null));
    refused("clock", () -> Options.builder().clock(null));
    refused("capacityBytes", () -> SharedBlockCache.ofBytes(-1));
    for (double bad : new double[] {0, -1, Double.NaN, Double.POSITIVE_INFINITY, 101}) {
      refused("bitsPerKey", () -> FilterPolicy.bloom(bad));
      refused("falsePositiveRate", () -> FilterPolicy.bloomForRate(bad));
    }
    refused("falsePositiveRate", () -> FilterPolicy.bloomForRate(1));
    refused("reversed()", () -> KeyRange.between(bytes("b"), bytes("a")));
    refused("prefix", () -> KeyRange.prefix(null));
  }

  @Test
  void aBadArgumentWritesNothing() {
    try (Store store = Store.open(folder)) {
      byte[] longKey = new byte[Store.MAX_KEY_BYTES + 1];
      refused("key", () -> store.put(null, K));
      refused("value", () -> store.put(K, null));
      refused("ttl", () -> store.put(K, K, (Duration) null));
      refused("expiresAt", () -> store.put(K, K, (Instant) null));
      refused("key", () -> store.get(null));
      refused("key", () -> store.getAll(Arrays.asList(K, null)));
      refused("range", () -> store.scan(null));
      refused("batch", () -> store.write(null));
      refused("65537", () -> store.put(longKey, K));
      refused("65537", () -> store.delete(longKey));
      refused("65537", () -> store.get(longKey));
      refused("value", () -> store.put(K, new byte[Store.MAX_VALUE_BYTES + 1]));
      refused("positive", () -> store.put(K, K, Duration.ZERO));
      refused("positive", () -> store.putIfAbsent(K, K, Duration.ofNanos(-1)));
      Duration longest = Duration.ofSeconds(Long.MAX_VALUE, 999_999_999);
      refused("2262", () -> store.write(new WriteBatch().put(K, K).put(K, K, longest)));
      refused("2262", () -> new WriteBatch().put(K, K, Instant.MAX));

      assertThat(store.stats().logBytesWritten()).isZero();
      store.put(K, K);
      assertThat(keysOf(store, KeyRange.all())).containsExactly("6b");
    }
  }

  @Test
  void keysValuesAndBatchesAtTheirLimitsMakeTheRoundTrip() {
    byte[] longest = noise(1, Store.MAX_KEY_BYTES);
    byte[] shorter = noise(2, Store.MAX_KEY_BYTES - 1);
    byte[] largest = noise(3, Store.MAX_VALUE_BYTES);
    byte[] smaller = noise(4, Store.MAX_VALUE_BYTES - 1);
    WriteBatch batch = new WriteBatch().put(longest, largest).put(shorter, smaller).put(K, smaller);
    batch.put(new byte[0], new byte[(int) (Store.MAX_BATCH_BYTES - batch.bytes() - 1)]);
    batch.put(bytes("z"), new byte[0]);
    refused("batch", () -> batch.delete(K));
    assertThat(batch.bytes()).isEqualTo(Store.MAX_BATCH_BYTES);

    Environment fast = new Environment(new UnsyncedDisk(), new ManualTicker());
    try (Store store = StoreBridge.open(folder, manual().build(), fast)) {
      store.write(batch);
      batch.clear();
    }
    try (Store store = StoreBridge.open(folder, manual().build(), fast)) {
      store.flush();
      assertThat(Arrays.mismatch(store.get(longest), largest)).isEqualTo(-1);
      assertThat(Arrays.mismatch(store.get(shorter), smaller)).isEqualTo(-1);
      assertThat(store.get(bytes("z"))).isEmpty();
    }
  }

  @Test
  void theStoreKeepsNoArrayOfTheCaller() {
    try (Store store = Store.open(folder)) {
      byte[] key = bytes("a");
      byte[] value = bytes("1");
      WriteBatch batch = new WriteBatch().put(key, value);
      key[0] = 'b';
      value[0] = '2';
      store.put(key, value);
      value[0] = '3';
      store.write(batch);
      store.get(key)[0] = '4';

      assertThat(store.getAll(List.of(bytes("a"), key))).containsExactly(bytes("1"), bytes("2"));
    }
  }

  @Test
  void aFolderThatIsNotAStoreIsLeftAlone() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");

    assertThatThrownBy(() -> Store.open(folder))
        .isInstanceOf(StoreException.class)
        .hasMessageContainingAll("not a Bloomery store", "notes.txt");
    assertThatThrownBy(() -> Store.open(notes)).hasMessageContaining("not a folder");
    assertThat(contentsOf(folder)).containsOnlyKeys("notes.txt");
  }

  @Test
  void aSecondOpenIsRefusedUntilTheFirstCloses() {
    try (Store store = Store.open(folder)) {
      assertThatThrownBy(() -> Store.open(folder.resolve(".")))
          .isInstanceOf(StoreLockedException.class);
      store.put(K, K);
    }
    try (Store store = Store.open(folder)) {
      assertThat(store.get(K)).isEqualTo(K);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {".sst", ".log", "MANIFEST"})
  void aMissingFileIsNamedAndNothingChanges(String suffix) throws IOException {
    writeOneTable();
    Path missing = files(folder, suffix).get(0);
    Files.delete(missing);
    Map<String, String> before = contentsOf(folder);

    assertThatThrownBy(() -> Store.open(folder))
        .isInstanceOfSatisfying(
            CorruptionException.class, e -> assertThat(e.file()).isEqualTo(missing))
        .hasMessageContaining("missing");
    assertThat(contentsOf(folder)).isEqualTo(before);
  }

  @Test
  void aDamagedBlockThrowsByEveryRouteAndSparesTheOthers() throws IOException {
    writeOneTable();
    Path table = files(folder, ".sst").get(0);
    Fixtures.flipBit(table, 500);

    try (Store store = Store.open(folder);
        Snapshot snapshot = store.snapshot();
        Cursor cursor = store.scan(KeyRange.all())) {
      List<Runnable> routes =
          List.of(
              () -> store.get(key(1)),
              () -> store.contains(key(1)),
              () -> store.getAll(List.of(key(199), key(1))),
              () -> store.explain(key(1)),
              () -> store.putIfAbsent(key(1), K),
              () -> snapshot.get(key(1)),
              () -> keysOf(store, KeyRange.all().reversed()),
              cursor::next,
              cursor::next,
              store::compact);
      for (Runnable route : routes) {
        assertThatThrownBy(route::run)
            .isInstanceOf(CorruptionException.class)
            .hasMessageContainingAll(table.toString(), "offset 0");
      }
      assertThat(store.get(key(199))).isEqualTo(noise(199, 100));
    }
    assertThat(files(folder, ".sst")).containsExactly(table);
  }

  @Test
  void everyMethodOfAClosedStoreAndItsHandlesThrows() {
    writeOneTable();
    Store store = Store.open(folder);
    Snapshot snapshot = store.snapshot();
    Cursor cursor = store.scan(KeyRange.all());
    assertThat(cursor.next()).isTrue();
    store.close();

    List<Runnable> calls = new ArrayList<>();
    for (StoreReader reader : List.of(store, snapshot)) {
      calls.add(() -> reader.get(K));
      calls.add(() -> reader.contains(K));
      calls.add(() -> reader.getAll(List.of()));
      calls.add(() -> reader.scan(KeyRange.all()));
    }
    calls.addAll(writesTo(store));
    calls.addAll(List.of(store::snapshot, () -> store.explain(K)));
    calls.add(() -> store.checkpoint(folder.resolveSibling("never")));
    calls.addAll(List.of(cursor::next, cursor::key, cursor::value, cursor::expiresAt));
    for (Runnable call : calls) {
      assertThatIllegalStateException().isThrownBy(call::run).withMessageContaining("closed");
    }
    cursor.close();
    snapshot.close();
    store.close();
  }

  @Test
  void everyWriteToAReadOnlyStoreThrows() {
    writeOneTable();
    try (Store store = Store.open(folder, manual().readOnly(true).build())) {
      for (Runnable write : writesTo(store)) {
        assertThatIllegalStateException().isThrownBy(write::run).withMessageContaining("read-only");
      }
    }
  }

  private static List<Runnable> writesTo(Store store) {
    return List.of(
        () -> store.put(K, K),
        () -> store.putIfAbsent(key(1), K),
        () -> store.delete(K),
        () -> store.write(new WriteBatch()),
        () -> store.setFilterPolicy(FilterPolicy.none()),
        store::rebuildFilters,
        store::sync,
        store::flush,
        store::compact);
  }

  private void writeOneTable() {
    try (Store store = Store.open(folder)) {
      fill(store, 0, 200, 1);
      store.flush();
    }
  }

  @ParameterizedTest
  @CsvSource({"9223372036854775807, 0", "1, 2305843009213693951"})
  void aManifestWhoseCountersWouldOverflowIsDamage(long nextFileNumber, long flushedSequence) {
    ManifestFile.write(
        new StoreFolder(new LocalDisk(), folder),
        new Manifest(
            Lineage.of(1),
            TableSettings.DEFAULTS,
            nextFileNumber,
            flushedSequence,
            List.of(),
            List.of()));

    assertThatThrownBy(() -> Store.open(folder)).isInstanceOf(CorruptionException.class);
  }
}
