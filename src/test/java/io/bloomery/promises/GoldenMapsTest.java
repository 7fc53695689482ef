package io.bloomery.promises;

import static io.bloomery.promises.GoldenMaps.ORDERS;
import static io.bloomery.promises.GoldenMaps.ORDERS_IN_BACKUP;
import static io.bloomery.promises.GoldenMaps.key;
import static io.bloomery.promises.GoldenMaps.orders;
import static io.bloomery.promises.GoldenStores.EXPIRY;
import static io.bloomery.promises.GoldenStores.WRITTEN;
import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.log.LogReader;
import io.bloomery.rig.RealFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The typed maps and the backup that format 3 was released with open whole. */
class GoldenMapsTest {
  private static final Path MAPS = Path.of("testdata/v3/maps");

  @TempDir Path folder;
  @TempDir Path backup;

  @BeforeEach
  void copy() throws IOException {
    GoldenStores.copy(MAPS, folder);
    GoldenStores.copy(Path.of("testdata/v3/maps-backup"), backup);
  }

  private static Store open(Path store, Instant now, boolean readOnly) {
    return RealFiles.openUnsynced(
        store, manual().clock(InstantSource.fixed(now)).readOnly(readOnly));
  }

  private static void assertHolds(Store store, int count, boolean hasExpired) {
    var rows = GoldenMaps.rows(count, hasExpired);
    assertThat(new ArrayList<>(orders(store).entrySet()))
        .containsExactlyElementsOf(rows.entrySet());
    for (int number = 0; number < ORDERS; number++) {
      assertThat(orders(store).get(key(number))).isEqualTo(rows.get(key(number)));
    }
  }

  @Test
  void recordKeysComeBackInOrderWithTheirValuesAndExpiries() {
    assertThat(Store.verify(folder).problems()).isEmpty();
    try (Store store = open(folder, WRITTEN, false)) {
      assertHolds(store, ORDERS, false);
      assertThat(orders(store).expiresAt(key(3))).isEqualTo(EXPIRY);
      assertThat(orders(store).startingWith(key(250).place())).hasSize(50);
      assertThat(GoldenMaps.counts(store)).containsOnlyKeys("orders").containsValue(-600L);
    }
    try (Store store = open(folder, EXPIRY, false)) {
      store.compact();
      assertHolds(store, ORDERS, true);
    }
  }

  @Test
  void theBackupOpensAndIsBroughtUpToDate() {
    try (Store copy = open(backup, WRITTEN, true)) {
      assertHolds(copy, ORDERS_IN_BACKUP, false);
    }
    try (Store store = open(folder, WRITTEN, false)) {
      store.backup(backup);
    }
    try (Store copy = open(backup, WRITTEN, true)) {
      assertHolds(copy, ORDERS, false);
    }
  }

  @Test
  void theFilesHaveWhatFormat3Added() throws IOException {
    assertThat(new PageReader(files(MAPS, ".sst").get(0)).dictionary).isNotEmpty();
    List<Integer> writesPerRecord = new ArrayList<>();
    for (Path file : files(MAPS, ".log")) {
      long number = StoreFolder.numberOf(file.getFileName().toString());
      try (LogReader log = new LogReader(new LocalDisk(), file, number)) {
        log.replay(0, record -> writesPerRecord.add(record.entries().size()));
      }
    }
    assertThat(writesPerRecord).as("a write, a sync mark and a write").endsWith(1, 0, 1);
  }
}
