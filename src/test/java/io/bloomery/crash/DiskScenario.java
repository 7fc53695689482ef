package io.bloomery.crash;

import static io.bloomery.rig.Fixtures.hexOf;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.noise;
import static io.bloomery.rig.Sweeps.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.Sweeps;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Steps for scripted tests on a simulated disk, in which batch n puts keys 2n and 2n + 1. */
final class DiskScenario {
  static final Options OPTIONS = Fixtures.manual().executor(Runnable::run).build();

  private DiskScenario() {}

  static Store open(SimulatedDisk disk) {
    return Sweeps.open(disk, FOLDER, OPTIONS);
  }

  static void write(Store store, int from, int to) {
    for (int n = from; n < to; n++) {
      store.write(
          new WriteBatch()
              .put(key(2 * n), noise(2L * n, 20))
              .put(key(2 * n + 1), noise(2L * n + 1, 20)));
    }
  }

  /** Checks that the store holds whole batches with no holes, and returns how many. */
  static int batchesIn(Store store) {
    int rows = 0;
    try (Cursor cursor = store.scan(KeyRange.all())) {
      for (; cursor.next(); rows++) {
        assertThat(cursor.key()).isEqualTo(key(rows));
        assertThat(cursor.value()).isEqualTo(noise(rows, 20));
      }
    }
    assertThat(rows).isEven();
    return rows / 2;
  }

  static int batchesOn(SimulatedDisk disk) {
    try (Store store = open(disk)) {
      return batchesIn(store);
    }
  }

  static List<Path> files(SimulatedDisk disk, String suffix) {
    return disk.list(FOLDER).stream()
        .filter(name -> name.endsWith(suffix))
        .map(FOLDER::resolve)
        .toList();
  }

  static Map<Path, String> contentsOf(SimulatedDisk disk) {
    Map<Path, String> contents = new TreeMap<>();
    files(disk, "").forEach(file -> contents.put(file, hexOf(disk.bytesOf(file))));
    return contents;
  }
}
