package io.bloomery.api;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.during;
import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.hex;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.options.KeyRange;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScanTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keysAreUnsignedAndTheEmptyKeyIsOrdinary(boolean flushed) {
    List<String> all = List.of("", "00", "7f", "7fff", "80", "ff", "ff00", "ffff");
    try (Store store = Store.open(folder, manual().build())) {
      for (String key : all) {
        store.put(hex(key), hex(""));
        if (flushed) {
          store.flush();
        }
      }
      assertThat(store.get(hex(""))).isEmpty();
      assertThat(keysOf(store, KeyRange.all())).isEqualTo(all);
      assertThat(keysOf(store, KeyRange.prefix(hex("")))).isEqualTo(all);
      assertThat(keysOf(store, KeyRange.prefix(hex("7fff")))).containsExactly("7fff");
      assertThat(keysOf(store, KeyRange.prefix(hex("ff")).reversed()))
          .containsExactly("ffff", "ff00", "ff");
      assertThat(keysOf(store, KeyRange.between(hex(""), hex("7f")).reversed()))
          .containsExactly("00", "");
      assertThat(keysOf(store, KeyRange.between(hex(""), hex("")))).isEmpty();
    }
  }

  @Test
  void aCursorThatIsNotOnAKeyRefusesToBeRead() {
    try (Store store = Store.open(folder)) {
      fill(store, 0, 1, 1);
      Cursor cursor = store.scan(KeyRange.all());
      assertThatIllegalStateException().isThrownBy(cursor::key).withMessageContaining("next()");
      assertThat(cursor.next()).isTrue();
      assertThat(cursor.expiresAt()).isNull();
      assertThat(cursor.next()).isFalse();
      assertThatIllegalStateException().isThrownBy(cursor::value).withMessageContaining("next()");
      cursor.close();
      assertThatIllegalStateException().isThrownBy(cursor::next).withMessageContaining("closed");
    }
  }

  @Test
  void aCursorReadsBlocksAsItGoesAndKeepsItsFilesUntilItCloses() {
    try (Store store = Store.open(folder, manual().build())) {
      fill(store, 0, 5000, 1);
      store.flush();
      try (Cursor cursor = store.scan(KeyRange.all())) {
        assertThat(during(store, cursor::next).blockReads()).isOne();
        store.delete(key(1));
        store.compact();
        assertThat(files(folder, ".sst")).hasSize(2);
        assertThat(cursor.next()).isTrue();
        assertThat(cursor.key()).isEqualTo(key(1));
      }
      assertThat(files(folder, ".sst")).hasSize(1);
    }
  }

  @Test
  void aLongScanLeavesHotBlocksInTheCache() {
    try (Store store = Store.open(folder, manual().blockCacheBytes(256 << 10).build())) {
      fill(store, 0, 30_000, 1);
      store.flush();
      Runnable hotGets = () -> IntStream.range(0, 40).forEach(i -> store.get(key(700 * i)));
      assertThat(during(store, hotGets).blockReads()).isEqualTo(40);

      assertThat(during(store, () -> keysOf(store, KeyRange.all())).blockReads())
          .isGreaterThan(750);

      assertThat(during(store, hotGets).blockReads()).isZero();
    }
  }

  @Test
  void prefixFiltersSkipTheTablesOfMissingRows() {
    long without = blocksForMissingRows(folder.resolve("plain"), 0);
    long with = blocksForMissingRows(folder.resolve("filtered"), key(0).length);

    assertThat(without).isGreaterThan(3 * 1900);
    assertThat(with).isLessThan(without * 2 / 100);
  }

  /** Three runs each hold one column of the even rows. */
  private static long blocksForMissingRows(Path path, int prefixLength) {
    // No background work runs, so no range filter is built.
    try (Store store =
        Store.open(path, manual().prefixLength(prefixLength).executor(job -> {}).build())) {
      for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 4000; row += 2) {
          store.put(bytes(new String(key(row), UTF_8) + "/" + column), noise(row, 50));
        }
        store.flush();
      }
      assertThat(keysOf(store, KeyRange.prefix(key(2)))).hasSize(3);
      Stats stats =
          during(
              store,
              () -> {
                for (int row = 1; row < 4000; row += 2) {
                  assertThat(keysOf(store, KeyRange.prefix(key(row)))).isEmpty();
                }
              });
      assertThat(stats.prefixRejections() > 0).isEqualTo(prefixLength > 0);
      return stats.blockReads();
    }
  }

  @Test
  void tablesWithDifferentPrefixLengthsGiveTheSameAnswers() {
    List<String> written = new ArrayList<>();
    for (int length : new int[] {4, 8, 2, 0}) {
      try (Store store = Store.open(folder, manual().prefixLength(length).build())) {
        for (int bytes = 0; bytes < 10; bytes++) {
          written.add("aa".repeat(bytes) + "0" + length);
          store.put(hex(written.get(written.size() - 1)), hex(""));
        }
        store.delete(hex(written.remove(5)));
        store.flush();
        for (int bytes = 0; bytes < 12; bytes++) {
          String prefix = "aa".repeat(bytes);
          assertThat(keysOf(store, KeyRange.prefix(hex(prefix))))
              .isEqualTo(written.stream().filter(key -> key.startsWith(prefix)).sorted().toList());
        }
      }
    }
  }
}
