package io.bloomery.api;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.during;
import static io.bloomery.rig.Fixtures.hex;
import static io.bloomery.rig.Fixtures.hexOf;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreReader;
import io.bloomery.StoreWriter;
import io.bloomery.Transaction;
import io.bloomery.WriteBatch;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.RealFiles;
import io.bloomery.stats.Stats;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyspaceTest {
  private static final List<String> NAMES =
      List.of("\u0001", "a", "a\u0001", "ab", "b", "?", "khóa", "\uD83D\uDE00");
  private static final List<String> KEYS = List.of("", "00", "01", "6200", "ff", "ffff");
  private static final byte[] V = bytes("v");

  @TempDir Path folder;
  private Store store;

  @BeforeEach
  void open() {
    store = RealFiles.openUnsynced(folder, manual().prefixDelimiter((byte) 0, 1));
    for (String name : NAMES) {
      KEYS.forEach(key -> store.keyspace(name).put(hex(key), bytes(name)));
    }
    store.put(bytes("a"), V);
    store.put(hex("6101"), V);
    store.flush();
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void aViewShowsItsOwnKeysAloneWithoutThePrefix() {
    try (Snapshot snapshot = store.snapshot();
        Transaction transaction = store.begin()) {
      for (StoreReader whole : List.of(store, snapshot, transaction)) {
        for (String name : NAMES) {
          StoreReader view = whole.keyspace(name);
          assertThat(keysOf(view, KeyRange.all())).isEqualTo(KEYS);
          assertThat(keysOf(view, KeyRange.prefix(hex("ff")).reversed()))
              .containsExactly("ffff", "ff");
          assertThat(keysOf(view, KeyRange.all().reversed().after(hex("")))).isEmpty();
          assertThat(view.getAll(List.of(hex("01"), hex("02")))).containsExactly(bytes(name), null);
          assertThat(view.get(hex("")))
              .isEqualTo(whole.get(bytes(name + "\0")))
              .isEqualTo(bytes(name));
        }
      }
    }
  }

  @Test
  void aSeekCannotLeaveTheView() {
    try (Cursor cursor = store.keyspace("a").scan(KeyRange.all())) {
      cursor.seek(hex("ffffff"));
      assertThat(cursor.next()).isFalse();
      cursor.seek(hex("02"));
      assertThat(cursor.next()).isTrue();
      assertThat(hexOf(cursor.key())).isEqualTo("6200");
    }
  }

  @Test
  void deletingEverythingEmptiesOneViewAlone() {
    int left = keysOf(store, KeyRange.all()).size();
    for (String name : NAMES) {
      if (name.length() % 2 == 0) {
        store.keyspace(name).deleteRange(KeyRange.all());
      } else {
        store.transact(
            transaction -> {
              transaction
                  .keyspace(name)
                  .write(new WriteBatch().put(V, V).deleteRange(KeyRange.all()));
              return null;
            });
      }
      left -= KEYS.size();
      assertThat(keysOf(store, KeyRange.all())).hasSize(left);
    }
    assertThat(keysOf(store, KeyRange.all())).containsExactly("61", "6101");
  }

  @Test
  void viewsNest() {
    StoreWriter inner = store.keyspace("a").keyspace("b");
    Instant later = Instant.now().plusSeconds(3600);
    inner.write(new WriteBatch().put(hex("07"), V, later).put(hex("08"), V).delete(hex("08")));
    assertThat(inner.putIfAbsent(hex(""), V)).isFalse();
    assertThat(keysOf(inner, KeyRange.all())).containsExactly("", "07");
    assertThat(inner.expiresAt(hex("07")))
        .isEqualTo(store.expiresAt(hex("6100620007")))
        .isEqualTo(later);
    try (Cursor cursor = inner.scan(KeyRange.all())) {
      cursor.seek(hex("01"));
      assertThat(cursor.next()).isTrue();
      assertThat(cursor.key()).isEqualTo(hex("07"));
    }
  }

  @Test
  void aScanOfAnEmptyViewAsksThePrefixFilter() {
    Stats scan =
        during(store, () -> assertThat(keysOf(store.keyspace("aa"), KeyRange.all())).isEmpty());
    assertThat(scan.prefixRejections()).isOne();
    assertThat(scan.blockReads()).isZero();
  }

  @Test
  void aNameThatCouldReachAnotherViewIsRefused() {
    for (String name : Arrays.asList(null, "a\0b", "\uD83D", "x".repeat(Store.MAX_KEY_BYTES))) {
      assertThatThrownBy(() -> store.keyspace(name))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("name");
    }
  }

  @Test
  void theNameCountsTowardsTheLongestKey() {
    StoreWriter view = store.keyspace("a");
    view.put(new byte[Store.MAX_KEY_BYTES - 2], V);
    assertThatThrownBy(() -> view.put(new byte[Store.MAX_KEY_BYTES - 1], V))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("keyspace");
  }

  @Test
  void theNamesOfNestedViewsCountTogether() {
    StoreWriter outer = store.keyspace("n".repeat(Store.MAX_KEY_BYTES - 3));
    outer.keyspace("a").put(hex(""), V);
    assertThatThrownBy(() -> outer.keyspace("ab"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("name");
  }

  @Test
  void whatALongNameMakesTooLargeIsRefusedBeforeItIsCopied() {
    List<byte[]> keys = Collections.nCopies(5000, V);
    WriteBatch deletes = new WriteBatch();
    keys.forEach(deletes::delete);
    WriteBatch ranges = new WriteBatch();
    keys.subList(0, 2500).forEach(key -> ranges.deleteRange(KeyRange.from(key)));
    String name = "n".repeat(60_000);
    try (Transaction transaction = store.begin()) {
      for (StoreWriter whole : List.of(store, transaction)) {
        for (StoreWriter view : List.of(whole.keyspace(name), whole.keyspace(name).keyspace("a"))) {
          assertIsRefusedCheaply(() -> view.write(deletes));
          assertIsRefusedCheaply(() -> view.write(ranges));
          assertIsRefusedCheaply(() -> view.getAll(keys));
        }
      }
      assertIsRefusedCheaply(() -> transaction.keyspace(name).getAll(keys.subList(0, 1200)));
    }
  }

  private static void assertIsRefusedCheaply(Runnable call) {
    long allocated =
        LongTransactionTest.allocatedBy(
            () ->
                assertThatThrownBy(call::run)
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("keyspace's name"));
    assertThat(allocated).isLessThan(16 << 20);
  }

  @Test
  void theEmptyNameIsRefusedSoThatItCannotClearTheStoresOwnNumbers() {
    byte[] seventeen = ByteBuffer.allocate(Long.BYTES).putLong(17).array();
    store.put(seventeen, V);
    try (Snapshot snapshot = store.snapshot();
        Transaction transaction = store.begin()) {
      for (StoreReader whole :
          List.of(store, store.keyspace("a"), snapshot, snapshot.keyspace("a"), transaction)) {
        assertThatThrownBy(() -> whole.keyspace(""))
            .isInstanceOf(IllegalArgumentException.class)
            .hasMessageContaining("empty");
      }
    }
    assertThat(store.get(seventeen)).isEqualTo(V);
  }
}
