package io.bloomery.crash;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Sweeps.FOLDER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.version.ManifestFile;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.Sweeps;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * Crashes the first release's stores before every file operation of their upgrade: the first
 * writable open, range deletions in the log, a flush, and the merge that takes the old tables.
 *
 * <p>While the manifest has version 1, the first release may still be given the store, so every
 * file that it lists must be as that release left it. Replay one upgrade with {@code
 * -Dbloomery.seed=N}.
 */
class UpgradeSweepTest {
  /**
   * In this order, five seeds try a closed store and the killed one, "bloom", on both kinds of
   * disk. Two more try format 2.
   */
  private static final List<String> STORES =
      List.of(
          "v1/ribbon",
          "v1/bloom",
          "v1/unfiltered",
          "v1/ribbon",
          "v1/bloom",
          "v2/bloom",
          "v2/ribbon",
          "v2/unfiltered");

  private static final int SEEDS = Fixtures.LONG ? 630 : 7;

  private static final Options OPTIONS =
      Fixtures.manual()
          .executor(Runnable::run)
          .tableBytes(16 << 10)
          .clock(InstantSource.fixed(Instant.parse("2026-01-01T00:00:00Z")))
          .build();

  /** How many crashes left a manifest of each version. */
  private final Map<Integer, Integer> crashes = new TreeMap<>();

  @Test
  void aCrashLeavesTheOldStoreUntouchedOrTheNewOneWithEverySyncedWrite() {
    Sweeps.forSeeds(SEEDS, seed -> new Upgrade(seed).run());
    System.out.println("upgrade sweep: crashes by the manifest's version: " + crashes);
    assertThat(crashes).containsOnlyKeys(1, 2, 3);
  }

  private final class Upgrade {
    private final SimulatedDisk disk;
    private final Map<Path, byte[]> original = new HashMap<>();

    /** The rows after each batch. The last may belong to a write that has not returned. */
    private final List<NavigableMap<String, String>> states = new ArrayList<>();

    private int returned;
    private int durable;
    private boolean hasOpened;

    Upgrade(long seed) {
      disk = Sweeps.disk(seed);
      install(Path.of("testdata", STORES.get(Math.floorMod(seed, STORES.size()))));
      // GoldenStoresTest holds a read-only open to the rows that each release wrote.
      try (Store store = Sweeps.open(disk, FOLDER, OPTIONS.toBuilder().readOnly(true).build())) {
        states.add(rowsOf(store));
      }
    }

    private void install(Path golden) {
      Path folder = FOLDER.getRoot();
      for (Path name : FOLDER) {
        disk.createDirectory(folder.resolve(name));
        disk.syncDirectory(folder);
        folder = folder.resolve(name);
      }
      for (Path source : Fixtures.files(golden, "")) {
        Path file = FOLDER.resolve(source.getFileName());
        try (WritableFile out = disk.create(file)) {
          byte[] contents = Files.readAllBytes(source);
          out.append(contents, contents.length);
          out.sync();
          original.put(file, contents);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      disk.syncDirectory(FOLDER);
    }

    void run() {
      List<Throwable> faults = new ArrayList<>();
      disk.failWhen(
          operation -> {
            // The store would take an error from here for its disk's, and might get over it.
            try {
              if (operation.kind().changesDisk() && faults.isEmpty()) {
                crash();
              }
            } catch (RuntimeException | AssertionError e) {
              faults.add(new AssertionError("a crash before " + operation, e));
            }
            return false;
          });
      live();
      if (!faults.isEmpty()) {
        throw new AssertionError(faults.get(0).getMessage(), faults.get(0));
      }
      crash();
      assertThat(DiskScenario.files(disk, ".sst")).isNotEmpty().noneMatch(original::containsKey);
    }

    private void live() {
      try (Store store = Sweeps.open(disk, FOLDER, OPTIONS)) {
        hasOpened = true;
        replaceRange(store, "key10250", "key11700");
        store.sync();
        durable = returned;
        replaceRange(store, "key10100", "key10300");
        store.flush();
        durable = returned;
        replaceRange(store, "key12900", "key13");
        store.compact();
        durable = returned;
        replaceRange(store, "key12000", "key12001");
      }
      durable = returned;
    }

    /** Deletes a range and puts its first key again, in one batch. */
    private void replaceRange(Store store, String from, String until) {
      NavigableMap<String, String> rows = new TreeMap<>(states.get(returned));
      rows.subMap(from, until).clear();
      rows.put(from, until);
      states.add(rows);
      store.write(
          new WriteBatch()
              .deleteRange(KeyRange.between(bytes(from), bytes(until)))
              .put(bytes(from), bytes(until)));
      returned++;
    }

    /** The short form kills only the first open, which is where the format changes. */
    private void crash() {
      recover(disk.afterPowerLoss(), durable, Fixtures.LONG && !hasOpened);
      if (Fixtures.LONG || !hasOpened) {
        recover(disk.afterKill(), returned, !hasOpened);
      }
    }

    /** With {@code again}, the power also fails throughout this second try at the upgrade. */
    private void recover(SimulatedDisk crashed, int oldest, boolean again) {
      checkVersion(crashed);
      List<SimulatedDisk> later = new ArrayList<>();
      crashed.failWhen(
          operation -> {
            if (again && operation.kind().changesDisk()) {
              later.add(crashed.afterPowerLoss());
            }
            return false;
          });
      try (Store store = Sweeps.open(crashed, FOLDER, OPTIONS)) {
        crashed.heal();
        assertThat(versionOn(crashed.afterPowerLoss()))
            .as("once the open has returned")
            .isEqualTo(3);
        assertThat(states.lastIndexOf(rowsOf(store)))
            .as("the batches that survived, or -1 for rows that never were")
            .isGreaterThanOrEqualTo(oldest);
      }
      later.forEach(copy -> recover(copy, oldest, false));
    }

    private void checkVersion(SimulatedDisk crashed) {
      int version = versionOn(crashed);
      crashes.merge(version, 1, Integer::sum);
      if (version < 3) {
        assertThat(hasOpened).as("an open has returned, and the manifest is the old one").isFalse();
        original.forEach(
            (file, contents) ->
                assertThat(Arrays.mismatch(crashed.bytesOf(file), contents))
                    .as("the first changed byte of %s", file)
                    .isEqualTo(-1));
      }
    }
  }

  private static int versionOn(SimulatedDisk disk) {
    return ManifestFile.versionOf(ManifestFile.bytesOf(disk, FOLDER.resolve("MANIFEST")));
  }

  private static NavigableMap<String, String> rowsOf(Store store) {
    NavigableMap<String, String> rows = new TreeMap<>();
    try (Cursor cursor = store.scan(KeyRange.all())) {
      while (cursor.next()) {
        String value = new String(cursor.value(), UTF_8);
        Instant expiry = cursor.expiresAt();
        rows.put(
            new String(cursor.key(), UTF_8),
            expiry == null ? value : value + " until " + expiry.toEpochMilli());
      }
    }
    return rows;
  }
}
