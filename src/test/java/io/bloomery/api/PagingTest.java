package io.bloomery.api;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.during;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.hexOf;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.RealFiles;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PagingTest {
  @TempDir Path folder;

  @Test
  void aTokenFromOutsideARangeNeverWidensIt() {
    try (Store store = RealFiles.openUnsynced(folder, manual())) {
      List.of("a/1", "b/1", "b/2", "c/1").forEach(key -> store.put(bytes(key), new byte[0]));
      KeyRange range = KeyRange.prefix(bytes("b/"));
      assertThat(range.after(bytes("a/0"))).isEqualTo(range);
      assertThat(range.reversed().startingAt(bytes("c/9"))).isEqualTo(range.reversed());
      assertThat(keysOf(store, range.startingAt(bytes("c/1")))).isEmpty();
      assertThat(keysOf(store, range.reversed().startingAt(bytes("a/1")))).isEmpty();
      assertThat(keysOf(store, range.after(bytes("b/1")))).containsExactly(hexOf(bytes("b/2")));
      assertThat(keysOf(store, range.reversed().after(bytes("b/2"))))
          .containsExactly(hexOf(bytes("b/1")));
      assertThat(keysOf(store, range.reversed().startingAt(bytes("b/2")))).hasSize(2);
    }
  }

  @Test
  void aNarrowedRangeKeepsItsPrefixFilter() {
    try (Store store = RealFiles.openUnsynced(folder, manual().prefixLength(2))) {
      List.of("a/1", "c/1").forEach(key -> store.put(bytes(key), new byte[0]));
      store.flush();
      KeyRange range = KeyRange.prefix(bytes("b/"));
      for (KeyRange page :
          List.of(range.after(bytes("b/7")), range.reversed().startingAt(bytes("b/7")))) {
        Stats scan = during(store, () -> keysOf(store, page));
        assertThat(scan.prefixRejections()).isOne();
        assertThat(scan.blockReads()).isZero();
      }
    }
  }

  @Test
  void aSeekKeepsItsMomentAndTheBlockThatItHolds() {
    try (Store store = RealFiles.openUnsynced(folder, manual())) {
      fill(store, 0, 1000, 1);
      store.flush();
      try (Cursor cursor = store.scan(KeyRange.all())) {
        store.deleteRange(KeyRange.all());
        store.compact();
        assertThat(
                during(
                        store,
                        () -> {
                          for (int i : new int[] {9, 2, 20, 0}) {
                            cursor.seek(key(i));
                            assertThat(cursor.next()).isTrue();
                            assertThat(cursor.key()).isEqualTo(key(i));
                          }
                        })
                    .blockReads())
            .isOne();
        cursor.seek(key(1000));
        assertThatThrownBy(cursor::key).isInstanceOf(IllegalStateException.class);
        assertThat(cursor.next()).isFalse();
        cursor.seek(key(999));
        assertThat(cursor.next()).isTrue();
      }
    }
  }
}
