package io.bloomery.crash;

import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.error.CorruptionException;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.JsonRows;
import io.bloomery.rig.QuietLog;
import io.bloomery.rig.RealFiles;
import io.bloomery.stats.Repair;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A table has 2,000 values that need its dictionary, and three entries after them that do not. */
@ExtendWith(QuietLog.class)
class DamagedDictionaryTest {
  private static final int PACKED = 2000;
  private static final byte[] DELETED = key(PACKED);
  private static final byte[] PLAIN = key(PACKED + 1);
  private static final byte[] LARGE = key(PACKED + 2);

  @TempDir Path folder;
  @TempDir Path elsewhere;
  private Path table;

  @BeforeEach
  void write() {
    try (Store store = RealFiles.openUnsynced(folder, manual())) {
      store.put(DELETED, DELETED);
      store.flush();
      IntStream.range(0, PACKED).forEach(i -> store.put(key(i), JsonRows.value(0, i)));
      store.delete(DELETED);
      store.put(PLAIN, Fixtures.noise(1, 100));
      store.put(LARGE, new byte[50_000]);
      store.flush();
    }
    table = files(folder, ".sst").get(1);
  }

  private static void assertHasTheOtherRows(Store store) {
    assertThat(store.get(DELETED)).isNull();
    assertThat(store.get(PLAIN)).isEqualTo(Fixtures.noise(1, 100));
    assertThat(store.get(LARGE)).isEqualTo(new byte[50_000]);
  }

  @Test
  void onlyAReadOfAValueThatNeedsItFailsAndNoMergeCopiesThose() throws IOException {
    Fixtures.flipBit(table, 100);
    try (Store store = RealFiles.openUnsynced(folder, manual())) {
      assertHasTheOtherRows(store);
      assertThat(store.contains(key(7))).isTrue();
      assertThatThrownBy(() -> store.get(key(7)))
          .isInstanceOf(CorruptionException.class)
          .hasMessageContainingAll(table.toString(), "dictionary");
      assertThat(store.stats().damagedTables()).hasSize(1);
      assertThatThrownBy(store::compact).isInstanceOf(CorruptionException.class);
    }
    assertThat(files(folder, ".sst")).hasSize(2).contains(table);
  }

  @Test
  void verifyNamesItOnceAndRepairSaysWhatItCost() throws IOException {
    Fixtures.flipBit(table, 100);
    assertThat(Store.verify(folder).problems())
        .singleElement()
        .satisfies(
            problem -> assertThat(problem).hasMessageContainingAll(table.toString(), "dictionary"));

    Repair repair = Store.repair(folder, elsewhere.resolve("copy"));
    assertThat(repair.keys()).isEqualTo(2);
    assertThat(repair.losses()).hasSize(1);
    Repair.Loss loss = repair.losses().get(0);
    assertThat(loss.cause()).contains("dictionary", "2,000 of the values");
    assertThat(loss.smallestKey()).isEqualTo(key(0));
    assertThat(loss.largestKey()).isEqualTo(key(PACKED - 1));
    try (Store copy = RealFiles.openUnsynced(elsewhere.resolve("copy"), manual())) {
      assertHasTheOtherRows(copy);
    }
  }

  @Test
  void aTableThatHasLostItsEndStillHasItsDictionary() throws IOException {
    byte[] file = Files.readAllBytes(table);
    Files.write(table, Arrays.copyOf(file, file.length - 100));

    Store.repair(folder, elsewhere.resolve("copy"));
    try (Store copy = RealFiles.openUnsynced(elsewhere.resolve("copy"), manual())) {
      assertHasTheOtherRows(copy);
      IntStream.range(0, PACKED)
          .forEach(i -> assertThat(copy.get(key(i))).isEqualTo(JsonRows.value(0, i)));
      assertThat(copy.stats().tableBytes()).as("packed again").isLessThan(file.length * 5L / 4);
    }
  }
}
