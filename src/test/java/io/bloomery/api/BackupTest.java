package io.bloomery.api;

import static io.bloomery.rig.Fixtures.contentsOf;
import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.error.StoreLockedException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.rig.Warnings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupTest {
  @TempDir Path root;
  private Path folder;
  private Path backup;
  private Store store;
  private long tableBytesWritten;
  private long freeBytes = Long.MAX_VALUE;
  private boolean spoilsCopies;
  private volatile boolean storeIsFull;

  private final Disk disk =
      new UnsyncedDisk() {
        @Override
        protected void write(Path path, WritableFile file, byte[] data, int length) {
          if (storeIsFull && path.startsWith(folder)) {
            throw new StoreException("No space left on device");
          }
          if (path.startsWith(backup) && !path.endsWith("MANIFEST.next")) {
            tableBytesWritten += length;
            data[length / 2] ^= (byte) (spoilsCopies ? 1 : 0);
          }
          file.append(data, length);
        }

        @Override
        public long freeBytes(Path directory) {
          return directory.startsWith(backup) ? freeBytes : Long.MAX_VALUE;
        }
      };

  private Store open(Path path, Options.Builder options) {
    return StoreBridge.open(path, options.build(), new Environment(disk, new ManualTicker()));
  }

  @BeforeEach
  void backUpATableAndAMemtable() {
    folder = root.resolve("store");
    backup = root.resolve("backup");
    store = open(folder, manual());
    fill(store, 0, 100, 1);
    store.flush();
    fill(store, 100, 200, 1);
    store.backup(backup);
    tableBytesWritten = 0;
  }

  @AfterEach
  void close() {
    store.close();
  }

  private int rowsIn(Path path) {
    assertThat(Store.verify(path).problems()).isEmpty();
    try (Store copy = open(path, manual().readOnly(true))) {
      return keysOf(copy, KeyRange.all()).size();
    }
  }

  private void assertRefuses(Store source, Path target, String reason) throws IOException {
    Map<String, String> before = contentsOf(target);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> source.backup(target))
        .withMessageContainingAll(target.toString(), reason);
    assertThat(contentsOf(target)).isEqualTo(before);
  }

  private Path copyOf(Path from, String name) throws IOException {
    Path to = Files.createDirectory(root.resolve(name));
    for (Path file : files(from, "")) {
      Files.copy(file, to.resolve(file.getFileName()));
    }
    return to;
  }

  @Test
  void aBackupSharesNoFileWithItsStore() throws IOException {
    Fixtures.flipBit(files(folder, ".sst").get(0), 500);
    assertThat(rowsIn(backup)).isEqualTo(200);
  }

  @Test
  void aLaterRunCopiesOnlyWhatIsNewAndRemovesWhatIsOld() throws IOException {
    store.backup(backup);
    assertThat(tableBytesWritten).isZero();

    store.flush();
    store.backup(backup);
    assertThat(tableBytesWritten).isEqualTo(Files.size(files(folder, ".sst").get(1)));
    assertThat(files(backup, ".sst")).hasSize(2);

    Path notes = Files.createFile(backup.resolve("20270101.log"));
    store.deleteRange(KeyRange.from(key(50)));
    store.compact();
    store.backup(backup);
    assertThat(files(backup, ".sst")).hasSize(1);
    assertThat(notes).exists();
    assertThat(rowsIn(backup)).isEqualTo(50);
  }

  @Test
  void hardLinksToAnEarlierBackupKeepIt() throws IOException {
    Path monday = Files.createDirectory(root.resolve("monday"));
    for (Path file : files(backup, "")) {
      Files.createLink(monday.resolve(file.getFileName()), file);
    }
    store.delete(key(0));
    store.compact();
    store.backup(backup);
    assertThat(List.of(rowsIn(monday), rowsIn(backup))).containsExactly(200, 199);
  }

  @Test
  void damageInAnyPartOfANewTableStopsTheBackupAndNamesTheStoresFile() throws IOException {
    store.flush();
    Path table = files(folder, ".sst").get(1);
    Map<String, String> before = contentsOf(backup);
    long size = Files.size(table);
    for (long offset = size - 1; offset >= 0; offset -= offset > size - 400 ? 7 : 997) {
      Fixtures.flipBit(table, offset);
      assertThatThrownBy(() -> store.backup(backup), "a flip at %d", offset)
          .isInstanceOfSatisfying(
              CorruptionException.class, e -> assertThat(e.file()).isEqualTo(table));
      Fixtures.flipBit(table, offset);
    }
    assertThat(contentsOf(backup)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void damageOnTheWayStopsItToo(boolean isFlushed) {
    fill(store, 200, 300, 1);
    if (isFlushed) {
      store.flush();
    }
    spoilsCopies = true;
    assertThatThrownBy(() -> store.backup(backup))
        .isInstanceOfSatisfying(
            CorruptionException.class, e -> assertThat(e.file()).hasParentRaw(backup));
    assertThat(rowsIn(backup)).isEqualTo(200);
  }

  @Test
  void aTableThatTheBackupHasLostIsCopiedAgain() throws IOException {
    List<Path> tables = files(backup, ".sst");
    Files.delete(tables.get(0));
    Files.write(tables.get(1), noise(1, 100));
    store.backup(backup);
    assertThat(rowsIn(backup)).isEqualTo(200);
  }

  @Test
  void aBackupThatCannotFitWritesNothing() {
    store.flush();
    freeBytes = 5000;
    assertThatThrownBy(() -> store.backup(backup)).hasMessageContaining("5000 are free");
    assertThat(tableBytesWritten).isZero();
  }

  @Test
  void aBackupThatWasOpenedAndMergedButNotWrittenGoesOn() {
    try (Store opened = open(backup, manual())) {
      opened.compact();
      assertThatThrownBy(() -> store.backup(backup)).isInstanceOf(StoreLockedException.class);
    }
    for (int flush = 0; flush < 5; flush++) {
      store.put(key(200 + flush), new byte[1]);
      store.flush();
    }
    try (Store reader = open(backup, manual().readOnly(true))) {
      store.backup(backup);
      assertThat(keysOf(reader, KeyRange.all())).hasSize(200);
    }
    assertThat(rowsIn(backup)).isEqualTo(205);
    assertThat(files(backup, ".log")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBackupThatWasWrittenToIsRefused(boolean isLogged) throws IOException {
    try (Store opened = open(backup, manual().writeAheadLog(isLogged))) {
      opened.delete(key(0));
    }
    fill(store, 200, 300, 1);
    assertRefuses(store, backup, "written to");
  }

  @Test
  void whatIsNotABackupOfThisStoreIsRefused() throws IOException {
    store.checkpoint(root.resolve("checkpoint"));
    assertRefuses(store, root.resolve("checkpoint"), "not a backup");
    Store.repair(root.resolve("checkpoint"), root.resolve("repaired"));
    for (String name : List.of("checkpoint", "repaired", "twin")) {
      try (Store other = open(root.resolve(name), manual())) {
        fill(other, 0, 300, 1);
        assertRefuses(other, backup, "not a backup of this store");
      }
    }
    Path photos = Files.createDirectory(root.resolve("photos"));
    Files.writeString(photos.resolve("000001.sst"), "mine");
    assertRefuses(store, photos, "occupied");
    for (Path inside : List.of(folder, folder.resolve("backup"))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> store.backup(inside))
          .withMessageContaining("inside the store");
    }
  }

  @Test
  void aCopyOfTheStoresFolderDoesNotReplaceTheWritesOfTheOriginal() throws IOException {
    store.close();
    Path twin = copyOf(folder, "twin");
    store = open(folder, manual());
    store.put(key(0), new byte[1]);
    store.flush();
    store.backup(backup);
    try (Store other = open(twin, manual())) {
      assertRefuses(other, backup, "later writes");
      fill(other, 200, 300, 1);
      assertRefuses(other, backup, "never had");
    }
  }

  @Test
  void norDoesItReplaceATableOfTheSameName() throws IOException {
    store.close();
    Path twin = copyOf(folder, "twin");
    store = open(folder, manual());
    store.flush();
    store.backup(backup);
    try (Store other = open(twin, manual())) {
      other.flush();
      assertRefuses(other, backup, "another copy");
    }
  }

  @Test
  void aRestoredStoreGoesOnWithEveryOlderBackup() throws IOException {
    Path monday = copyOf(backup, "monday");
    store.close();
    store = open(folder, manual());
    store.put(key(200), new byte[1]);
    store.backup(backup);
    try (Store restored = open(copyOf(backup, "restored"), manual())) {
      restored.put(key(201), new byte[1]);
      restored.backup(monday);
    }
    assertThat(rowsIn(monday)).isEqualTo(202);
  }

  @Test
  void manyOpensKeepTheManifestSmallAndTheBackupGoing() throws IOException {
    for (int row = 200; row < 500; row++) {
      store.close();
      store = open(folder, manual());
      store.put(key(row), new byte[1]);
    }
    assertThat(Files.size(folder.resolve("MANIFEST"))).isLessThan(1300);
    store.backup(backup);
    assertThat(rowsIn(backup)).isEqualTo(500);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRestoredStoreTakesOverTheBackupThatItCameFrom(boolean byBackup) throws IOException {
    Path restored = byBackup ? root.resolve("restored") : copyOf(backup, "restored");
    if (byBackup) {
      try (Store from = open(backup, manual().readOnly(true))) {
        from.backup(restored);
      }
    }
    for (int rows = 200; rows < 203; rows++) {
      try (Store again = open(restored, manual())) {
        again.backup(backup);
        assertThat(rowsIn(backup)).isEqualTo(rows);
        again.put(key(rows), new byte[1]);
      }
    }
    fill(store, 200, 300, 1);
    assertRefuses(store, backup, "never had");
  }

  @Test
  void aStoreFromAnOlderBackupNeverReplacesANewerOne() throws IOException {
    Path monday = copyOf(backup, "monday");
    store.put(key(200), new byte[1]);
    store.backup(backup);
    try (Store restored = open(monday, manual())) {
      assertRefuses(restored, backup, "later writes");
      fill(restored, 300, 400, 1);
      assertRefuses(restored, backup, "never had");
    }
  }

  @Test
  void aBackupOfABackupFollowsTheStore() {
    for (int rows = 201; rows < 204; rows++) {
      store.put(key(rows), new byte[1]);
      store.backup(backup);
      try (Store first = open(backup, manual().readOnly(true))) {
        first.backup(root.resolve("far away"));
      }
      assertThat(rowsIn(root.resolve("far away"))).isEqualTo(rows);
    }
  }

  @Test
  void aStoreThatCannotFlushIsBackedUpAllTheSame() {
    store.close();
    store = open(folder, manual().writeAheadLog(false));
    store.put(key(200), new byte[1]);
    storeIsFull = true;
    try (Warnings warnings = new Warnings()) {
      store.backup(backup);
      assertThat(warnings.texts()).anyMatch(text -> text.contains("could not be synced"));
    }
    storeIsFull = false;
    assertThat(rowsIn(backup)).isEqualTo(201);
  }

  @Test
  void aMovedStoreIsTheSameStore() throws IOException {
    store.close();
    store = open(Files.move(folder, root.resolve("moved")), manual());
    store.delete(key(0));
    store.backup(backup);
    assertThat(rowsIn(backup)).isEqualTo(199);
  }
}
