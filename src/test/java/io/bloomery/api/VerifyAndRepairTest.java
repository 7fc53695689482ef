package io.bloomery.api;

import static io.bloomery.rig.Fixtures.contentsOf;
import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.error.CorruptionException;
import io.bloomery.error.NewerFormatException;
import io.bloomery.error.StoreLockedException;
import io.bloomery.internal.admin.Repairer;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.table.Footer;
import io.bloomery.internal.table.TableFile;
import io.bloomery.internal.table.TableLayout;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.stats.Repair;
import io.bloomery.stats.Verification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifyAndRepairTest {
  private static final int KEYS = 150;

  @TempDir Path root;
  private Path folder;
  private final byte[][] expected = new byte[KEYS][];
  private int repairs;

  /** An old table of five blocks, a newer one that overwrites and deletes, and a log. */
  @BeforeEach
  void writeStore() {
    folder = root.resolve("store");
    try (Store store = Store.open(folder, manual().prefixLength(11).build())) {
      int[] steps = {1, 7, 40};
      for (int round = 0; round < steps.length; round++) {
        store.flush();
        for (int i = round; i < KEYS; i += steps[round]) {
          expected[i] = round > 0 && i % 3 == 0 ? null : noise(i + 1000L * round, 100);
          WriteBatch batch = new WriteBatch();
          store.write(expected[i] == null ? batch.delete(key(i)) : batch.put(key(i), expected[i]));
        }
      }
    }
  }

  /** Repairs, checks every key outside the losses, and returns how many keys are wrong. */
  private int wrongKeysAfterRepair() {
    Path copy = root.resolve("copy" + repairs++);
    Repair repair = Repairer.repair(new UnsyncedDisk(), folder, copy);
    assertThat(Store.verify(copy).problems()).isEmpty();
    int wrong = 0;
    try (Store store = Store.open(copy, manual().readOnly(true).build())) {
      assertThat(Fixtures.keysOf(store, KeyRange.all())).hasSize((int) repair.keys());
      for (int i = 0; i < KEYS; i++) {
        byte[] key = key(i);
        if (!Arrays.equals(store.get(key), expected[i])) {
          wrong++;
          assertThat(repair.losses()).as("key %d", i).anyMatch(loss -> covers(loss, key));
        }
      }
    }
    return wrong;
  }

  private static boolean covers(Repair.Loss loss, byte[] key) {
    return Arrays.compareUnsigned(loss.smallestKey(), key) <= 0
        && (loss.largestKey() == null || Arrays.compareUnsigned(key, loss.largestKey()) <= 0);
  }

  private List<Path> dataFiles() {
    return files(folder, "").stream().filter(file -> !file.endsWith("LOCK")).toList();
  }

  @Test
  void anIntactStoreVerifiesAndIsCopiedWhole() {
    Verification result = Store.verify(folder);

    assertThat(result.isIntact()).isTrue();
    assertThat(result.tables()).isEqualTo(2);
    assertThat(result.entries()).isEqualTo(150 + 22 + 4);
    assertThat(Store.repair(folder, root.resolve("new")).losses()).isEmpty();
    assertThat(wrongKeysAfterRepair()).isZero();
    try (Store copy = Store.open(root.resolve("new"))) {
      copy.put(key(KEYS - 1), key(0));
      copy.compact();
      assertThat(copy.get(key(KEYS - 1))).isEqualTo(key(0));
      assertThat(copy.stats().tableStats().get(0).prefixLength()).isEqualTo(11);
    }
  }

  @Test
  void verifyFindsAFlippedBitAnywhereAndRepairLosesAtMostOneBlock() throws IOException {
    for (Path file : dataFiles()) {
      long size = Files.size(file);
      for (long offset = 0; offset < size; offset += size - offset < 600 ? 7 : 211) {
        Fixtures.flipBit(file, offset);
        assertThat(Store.verify(folder).problems())
            .extracting(CorruptionException::file)
            .containsExactly(file);
        assertThat(wrongKeysAfterRepair()).isLessThanOrEqualTo(file.endsWith("MANIFEST") ? 0 : 35);
        Fixtures.flipBit(file, offset);
      }
    }
  }

  @Test
  void aShortenedOrMissingFileIsReportedAndTheOriginalIsLeftAlone() throws IOException {
    for (Path file : dataFiles()) {
      byte[] whole = Files.readAllBytes(file);
      for (int length : new int[] {whole.length - 1, whole.length / 2, 0, -1}) {
        if (length < 0) {
          Files.delete(file);
        } else {
          Files.write(file, Arrays.copyOf(whole, length));
        }
        Map<String, String> before = contentsOf(folder);
        assertThat(Store.verify(folder).isIntact()).isFalse();
        int wrong = wrongKeysAfterRepair();
        assertThat(wrong)
            .isLessThanOrEqualTo(length == whole.length - 1 ? 1 : length > 0 ? 90 : KEYS);
        assertThat(contentsOf(folder)).isEqualTo(before);
      }
      Files.write(file, whole);
    }
  }

  @Test
  void aDamagedBlockIsReportedAsANarrowRange() throws IOException {
    Fixtures.flipBit(files(folder, ".sst").get(0), 5000);
    List<Repair.Loss> losses = Store.repair(folder, root.resolve("new")).losses();

    assertThat(losses).hasSize(1);
    assertThat(IntStream.range(0, KEYS).filter(i -> covers(losses.get(0), key(i))).count())
        .isBetween(30L, 40L);
    assertThat(losses.get(0).cause()).contains(".sst", "checksum");
  }

  @Test
  void aTableInAnothersPlaceIsNotTrusted() throws IOException {
    List<Path> tables = files(folder, ".sst");
    Files.copy(tables.get(0), tables.get(1), StandardCopyOption.REPLACE_EXISTING);

    assertThat(Store.verify(folder).isIntact()).isFalse();
    assertThat(wrongKeysAfterRepair()).isPositive();
  }

  @ParameterizedTest
  @CsvSource({"filter, filter rejects", "fingerprint, wrong fingerprint", "order, out of order"})
  void verifyFindsAWritersMistakeBehindAValidChecksum(String mistake, String problem)
      throws IOException {
    Path path = files(folder, ".sst").get(0);
    byte[] bytes = Files.readAllBytes(path);
    int start = 0;
    int end;
    try (TableFile file = new TableFile(new LocalDisk(), path)) {
      TableLayout layout = file.readLayout();
      end = file.readIndex(layout).size(0);
      switch (mistake) {
        case "filter" -> {
          start = (int) layout.part(TableLayout.FILTER).offset();
          end = (int) layout.part(TableLayout.FILTER).end();
          Arrays.fill(bytes, end - 13, end - 5, (byte) 0);
        }
        case "fingerprint" -> bytes[2]++;
        default -> {
          int offsets = 2 + Bytes.getUnsignedShort(bytes, 0);
          System.arraycopy(bytes, offsets, bytes, offsets + 2, 2);
        }
      }
    }
    Bytes.setInt(bytes, end - 4, Bytes.checksum(bytes, start, end - 4) ^ start);
    Files.write(path, bytes);

    assertThat(Store.verify(folder).problems().get(0)).hasMessageContaining(problem);
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aStaleManifestLosesNoKeyThatAFileStillHas(boolean compacted) throws IOException {
    byte[] stale = Files.readAllBytes(folder.resolve("MANIFEST"));
    try (Store store = Store.open(folder, manual().build())) {
      expected[1] = key(1);
      store.put(key(1), expected[1]);
      store.flush();
      if (compacted) {
        store.compact();
      }
      expected[2] = key(2);
      store.put(key(2), expected[2]);
    }
    Files.write(folder.resolve("MANIFEST"), stale);

    assertThat(wrongKeysAfterRepair()).isZero();
    assertThat(Store.repair(folder, root.resolve("new")).losses())
        .anyMatch(loss -> loss.cause().contains(".log") && loss.cause().contains("missing"));
  }

  @Test
  void aReplacedTableThatWasNotDeletedBringsNoKeyBack() throws IOException {
    Path oldest = files(folder, ".sst").get(0);
    byte[] bytes = Files.readAllBytes(oldest);
    try (Store store = Store.open(folder, manual().build())) {
      store.compact();
    }
    Files.write(oldest, bytes, StandardOpenOption.CREATE_NEW);

    assertThat(wrongKeysAfterRepair()).isZero();
    assertThat(Store.repair(folder, root.resolve("new")).losses()).isEmpty();
  }

  @Test
  void aTableOfALaterReleaseIsNeitherDamagedNorLeftOut() throws IOException {
    Path table = files(folder, ".sst").get(0);
    byte[] bytes = Files.readAllBytes(table);
    int footer = bytes.length - Footer.BYTES;
    Bytes.setInt(bytes, footer + 32, Footer.VERSION + 1);
    Bytes.setInt(bytes, footer + 36, Bytes.checksum(bytes, footer, footer + 36));
    Files.write(table, bytes);

    assertThatThrownBy(() -> Store.verify(folder)).isInstanceOf(NewerFormatException.class);
    assertThatThrownBy(() -> Store.repair(folder, root.resolve("new")))
        .isInstanceOf(NewerFormatException.class);
    assertThat(files(root, "")).containsExactly(folder);
  }

  @Test
  void onlyVerifyRunsBesideAWriterAndNeitherOnAnOccupiedFolder() {
    try (Store store = Store.open(folder)) {
      assertThat(Store.verify(folder).problems()).isEmpty();
      assertThatThrownBy(() -> Store.repair(folder, root.resolve("new")))
          .isInstanceOf(StoreLockedException.class);
      assertThat(store.contains(key(0))).isTrue();
    }
    assertThatIllegalArgumentException().isThrownBy(() -> Store.repair(folder, folder));
    assertThatThrownBy(() -> Store.verify(root)).hasMessageContaining("not a Bloomery store");
  }
}
