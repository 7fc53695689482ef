package io.bloomery.api;

import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.internal.admin.Repairer;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.log.LogWriter;
import io.bloomery.internal.log.RecordHeader;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.version.Lineage;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.ManifestFile;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.ChildJvm;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.UnsyncedDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an open or a repair needs does not depend on the memory that the last writer had. */
class LargeLogTest {
  private static final int ROWS = 15_000;
  private static final int VALUE_BYTES = 10_000;

  @TempDir Path root;

  /** Runs one step in a small heap. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[1]);
    Path copy = folder.resolveSibling("copy");
    switch (arguments[0]) {
      case "log" -> {
        Path temporary = Files.createDirectory(folder.resolveSibling("temporary"));
        System.setProperty("java.io.tmpdir", temporary.toString());
        List<Path> before = files(folder, "");
        try (Store store = open(folder, manual().readOnly(true).build())) {
          checkRows(store);
          store.checkpoint(folder.resolveSibling("checkpoint"));
        }
        assertThat(temporary).isEmptyDirectory();
        assertThat(files(folder, "")).isEqualTo(before);
        assertThat(Store.verify(folder).entries()).isEqualTo(ROWS + 1);
        assertThat(Repairer.repair(new UnsyncedDisk(), folder, copy).keys()).isEqualTo(ROWS - 1);
        for (Path each : List.of(folder.resolveSibling("checkpoint"), folder)) {
          try (Store store = open(each, Options.builder().build())) {
            checkRows(store);
            if (each.equals(folder)) {
              store.compact();
              checkRows(store);
            }
          }
        }
      }
      case "read", "kill" -> {
        System.setProperty("java.io.tmpdir", arguments[2]);
        Store store = open(folder, manual().memtableBytes(1).readOnly(true).build());
        System.out.println(files(Path.of(arguments[2]), "").size());
        if (arguments[0].equals("kill")) {
          System.in.read();
        }
        store.close();
      }
      default -> System.out.println(Repairer.repair(new UnsyncedDisk(), folder, copy).keys());
    }
  }

  private static Store open(Path folder, Options options) {
    return StoreBridge.open(
        folder, options, new Environment(new UnsyncedDisk(), new ManualTicker()));
  }

  private static void checkRows(Store store) {
    assertThat(store.get(key(0))).isNull();
    for (int row = 1; row < ROWS; row += 97) {
      assertThat(store.get(key(row))).isEqualTo(noise(row, VALUE_BYTES));
    }
  }

  /** Writes a store that is one log: so many rows, and then a deletion of the first. */
  private Path storeWithLog(int rows, boolean isClosed) {
    StoreFolder folder = new StoreFolder(new UnsyncedDisk(), root.resolve("store"));
    folder.create();
    try (LogWriter log =
        new LogWriter(folder.disk().create(folder.log(1)), 1, 0, new LongAdder())) {
      for (int row = 0; row <= rows; row++) {
        ByteWriter record = new ByteWriter(VALUE_BYTES + 100);
        record.skip(RecordHeader.BYTES);
        byte[] value = row < rows ? noise(row, VALUE_BYTES) : null;
        Entry.encode(record, key(row % rows), row + 1, value, Entry.NEVER);
        log.append(record);
      }
      List<Manifest.LogFile> logs = List.of(new Manifest.LogFile(1, isClosed ? log.length() : 0));
      ManifestFile.write(
          folder, new Manifest(Lineage.of(1), TableSettings.DEFAULTS, 2, 0, logs, List.of()));
    }
    return folder.path();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLogLargerThanTheHeapIsReadRepairedAndCompacted(boolean isClosed) throws Exception {
    try (ChildJvm child =
        ChildJvm.withHeap("128m", LargeLogTest.class, "log", storeWithLog(ROWS, isClosed))) {
      assertThat(child.finish()).isEmpty();
    }
  }

  @Test
  void theTemporaryTablesOfAKilledReaderGoWithTheNextOnes() throws Exception {
    Path folder = storeWithLog(1000, false);
    Files.createFile(folder.resolve("LOCK"));
    Path temporary = Files.createDirectory(root.resolve("temporary"));
    try (ChildJvm killed = ChildJvm.start(LargeLogTest.class, "kill", folder, temporary)) {
      assertThat(killed.readLine()).isEqualTo("1");
      try (ChildJvm beside = ChildJvm.start(LargeLogTest.class, "read", folder, temporary)) {
        assertThat(beside.finish()).containsExactly("2");
      }
    }
    assertThat(files(files(temporary, "").get(0), ".sst")).isNotEmpty();
    try (ChildJvm next = ChildJvm.start(LargeLogTest.class, "read", folder, temporary)) {
      assertThat(next.finish()).containsExactly("1");
    }
    assertThat(temporary).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(ints = {300, 600})
  void onlyASmallLogIsCarriedOn(int rows) {
    Path folder = storeWithLog(rows, true);
    try (Store store = open(folder, manual().build())) {
      assertThat(files(folder, ".sst")).hasSize(rows == 300 ? 0 : 1);
      assertThat(keysOf(store, KeyRange.all())).hasSize(rows - 1);
    }
  }

  @Test
  void aRepairDoesNotHoldALargeValueOfEveryTable() throws Exception {
    Path folder = root.resolve("store");
    try (Store store = open(folder, manual().build())) {
      for (int table = 0; table < 40; table++) {
        store.put(key(table), noise(table, 2 << 20));
        store.put(key(100 + table), key(table));
        store.delete(key(100 + table - 20));
        store.flush();
      }
    }
    try (ChildJvm child = ChildJvm.withHeap("64m", LargeLogTest.class, "repair", folder)) {
      assertThat(child.finish()).containsExactly("60");
    }
    Path copy = root.resolve("copy");
    assertThat(files(copy, ".sst")).hasSize((int) Store.verify(copy).tables());
  }
}
