package io.bloomery.api;

import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.StoreWriter;
import io.bloomery.Transaction;
import io.bloomery.error.ConflictException;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.RealFiles;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Transactions that write between the steps of several cursors, beside a sorted map. The keys are
 * few, so that the stretches which a transaction has emptied meet, overlap and are filled again.
 */
class OwnWritesTest {
  private static final int KEYS = 48;

  private final NavigableMap<Integer, Byte> stored = new TreeMap<>();
  private final BitSet read = new BitSet();
  private final BitSet written = new BitSet();
  private Random random;

  /** The first key is empty, and each odd key is the very next after the even one before it. */
  private static byte[] key(int number) {
    byte[] key = new byte[(number < 2 ? 0 : 1) + number % 2];
    if (number >= 2) {
      key[0] = (byte) (number / 2);
    }
    return key;
  }

  private static KeyRange range(int from, int until) {
    return until == KEYS ? KeyRange.from(key(from)) : KeyRange.between(key(from), key(until));
  }

  /** A cursor, and the rows that it must show. */
  private final class Reader {
    private final int from = random.nextBoolean() ? 0 : random.nextInt(KEYS);
    private final int until = random.nextBoolean() ? KEYS : from + random.nextInt(KEYS - from);
    private final int step = random.nextBoolean() ? 1 : -1;
    private final NavigableMap<Integer, Byte> rows;
    private final Cursor cursor;
    private int next = step > 0 ? from : until - 1;

    Reader(Transaction transaction, NavigableMap<Integer, Byte> rows) {
      this.rows = new TreeMap<>(rows);
      this.cursor = transaction.scan(step > 0 ? range(from, until) : range(from, until).reversed());
    }

    void seek(int number) {
      cursor.seek(key(number));
      next = step > 0 ? Math.max(from, number) : Math.min(until - 1, number);
    }

    /** Returns the number of the next row, or null at the end. */
    Integer next() {
      while (next >= from && next < until) {
        int number = next;
        next += step;
        read.set(number);
        if (rows.containsKey(number)) {
          assertThat(cursor.next()).isTrue();
          assertThat(cursor.key()).isEqualTo(key(number));
          assertThat(cursor.value()).containsExactly(rows.get(number));
          return number;
        }
      }
      assertThat(cursor.next()).isFalse();
      return null;
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {0, 1, 2})
  void readsMatchASortedMapAndExactlyWhatWasReadConflicts(long seed, @TempDir Path folder) {
    random = new Random(seed);
    try (Store store = RealFiles.openUnsynced(folder, manual())) {
      for (int round = 0; round < 300; round++) {
        for (int puts = random.nextInt(KEYS); puts > 0; puts--) {
          put(store, stored, random.nextInt(KEYS));
        }
        if (round % 100 == 50) {
          store.compact();
        } else if (round % 20 == 0) {
          store.flush();
        }
        try (Transaction transaction = store.begin()) {
          NavigableMap<Integer, Byte> rows = readAndWrite(transaction);
          commitAfterAnotherWrite(store, transaction, rows);
        }
        for (int number = 0; number < KEYS; number++) {
          assertThat(store.get(key(number))).isEqualTo(valueOf(stored, number));
        }
      }
    }
  }

  private NavigableMap<Integer, Byte> readAndWrite(Transaction transaction) {
    read.clear();
    written.clear();
    NavigableMap<Integer, Byte> rows = new TreeMap<>(stored);
    List<Reader> readers = new ArrayList<>(List.of(new Reader(transaction, rows)));
    for (int steps = 1 << random.nextInt(8); steps > 0; steps--) {
      int number = random.nextInt(KEYS);
      Reader reader = readers.get(Math.max(0, readers.size() - 1 - random.nextInt(4)));
      switch (random.nextInt(10)) {
        case 0 -> readers.add(new Reader(transaction, rows));
        case 1 -> reader.seek(number);
        case 2, 3 -> reader.next();
        case 4 -> {
          assertThat(transaction.get(key(number))).isEqualTo(valueOf(rows, number));
          read.set(number, read.get(number) || !written.get(number));
        }
        case 5, 6 -> {
          put(transaction, rows, number);
          written.set(number);
        }
        case 7 -> delete(transaction, rows, number, Math.min(KEYS, number + 1 + random.nextInt(5)));
        default -> {
          Integer first = new Reader(transaction, rows).next();
          if (first != null) {
            delete(transaction, rows, first, first + 1);
          }
        }
      }
    }
    return rows;
  }

  private void commitAfterAnotherWrite(
      Store store, Transaction transaction, NavigableMap<Integer, Byte> rows) {
    int other = random.nextInt(KEYS);
    put(store, stored, other);
    if (read.get(other) && !written.isEmpty()) {
      assertThatThrownBy(transaction::commit).isInstanceOf(ConflictException.class);
    } else {
      transaction.commit();
      written.stream().forEach(number -> stored.compute(number, (same, old) -> rows.get(number)));
    }
  }

  private void put(StoreWriter writer, NavigableMap<Integer, Byte> rows, int number) {
    rows.put(number, (byte) random.nextInt());
    writer.put(key(number), valueOf(rows, number));
  }

  private void delete(StoreWriter writer, NavigableMap<Integer, Byte> rows, int from, int until) {
    if (until > from + 1) {
      writer.deleteRange(range(from, until));
    } else if (random.nextInt(4) == 0) {
      writer.put(key(from), new byte[0], Instant.EPOCH);
    } else {
      writer.delete(key(from));
    }
    rows.subMap(from, until).clear();
    written.set(from, until);
  }

  private static byte[] valueOf(NavigableMap<Integer, Byte> rows, int number) {
    return rows.containsKey(number) ? new byte[] {rows.get(number)} : null;
  }
}
