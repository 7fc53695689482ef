package io.bloomery.crash;

import static io.bloomery.rig.Fixtures.hexOf;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.StoreReader;
import io.bloomery.Transaction;
import io.bloomery.WriteBatch;
import io.bloomery.error.WritesRefusedException;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.filter.FilterBlock;
import io.bloomery.map.Codec;
import io.bloomery.map.StoreMap;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.Fixtures;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The contents of a store after each batch, and how far its promises reach. */
final class History {
  /** In unsigned order, on both sides of the sign bit, and short as well as long. */
  static final List<byte[]> KEYS =
      Stream.of(
              "",
              "00",
              "0000",
              "007f",
              "0080",
              "00ff",
              "7f",
              "7f00112233445566778899",
              "7f80112233445566778899",
              "7fff",
              "80",
              "8000",
              "80112233445566777f",
              "801122334455667780",
              "ff",
              "ffffffffffffffffff")
          .map(Fixtures::hex)
          .toList();

  /** Enough further keys for a Ribbon filter. They are written together, and never deleted. */
  private static final List<byte[]> BALLAST =
      IntStream.range(0, FilterBlock.MIN_RIBBON_HASHES)
          .mapToObj(i -> new byte[] {0x40, (byte) i})
          .toList();

  private static final int FIRST_AFTER_BALLAST = 6;
  static final int IN_KEYSPACE = 7;

  static boolean isBallast(byte[] key) {
    return key.length == 2 && key[0] == 0x40;
  }

  /** A key's value. */
  @SuppressWarnings("ArrayRecordComponent") // Compared by sameAs.
  record Row(byte[] value, Instant expiresAt) {
    boolean sameAs(Row other) {
      return other != null
          && Arrays.equals(value, other.value)
          && java.util.Objects.equals(expiresAt, other.expiresAt);
    }

    @Override
    public String toString() {
      return hexOf(value) + (expiresAt == null ? "" : " until " + expiresAt);
    }
  }

  private final InstantSource clock;

  /** Each has a row or null for every key. The last may belong to a write that has not returned. */
  private final List<Row[]> states = new ArrayList<>();

  private int returned;
  private int durable;

  History(InstantSource clock) {
    this(clock, new Row[KEYS.size()]);
  }

  private History(InstantSource clock, Row[] start) {
    this.clock = clock;
    states.add(start);
  }

  /** Writes a random batch of puts, expiring puts, deletes and range deletions. */
  void write(Store store, SplittableRandom random) {
    Row[] state = states.get(returned).clone();
    WriteBatch batch = new WriteBatch();
    if (states.size() == 1 && store.stats().filterBudgetBytes().isPresent()) {
      BALLAST.forEach(key -> batch.put(key, new byte[0]));
    }
    for (int left = 1 + random.nextInt(5); left > 0; left--) {
      int key = random.nextInt(KEYS.size());
      byte[] value = value(random);
      int choice = random.nextInt(8);
      if (choice == 0 && random.nextInt(3) == 0) {
        deleteRange(batch, state, key, key + 1 + random.nextInt(6));
      } else if (choice < 2) {
        state[key] = null;
        batch.delete(KEYS.get(key));
      } else if (choice == 2) {
        state[key] = new Row(value, clock.instant().plusSeconds(1 + random.nextInt(30)));
        batch.put(KEYS.get(key), value, state[key].expiresAt);
      } else {
        state[key] = new Row(value, null);
        batch.put(KEYS.get(key), value);
      }
    }
    apply(store, batch, state);
  }

  /** Puts one key, with a value that does not compress. A null expiry is none. */
  void put(Store store, int key, int length, Instant expiresAt) {
    Row[] state = states.get(returned).clone();
    byte[] value = Fixtures.noise(states.size(), length);
    state[key] = new Row(value, expiresAt);
    WriteBatch batch = new WriteBatch();
    apply(
        store,
        expiresAt == null
            ? batch.put(KEYS.get(key), value)
            : batch.put(KEYS.get(key), value, expiresAt),
        state);
  }

  /** One of the keys is in a keyspace. This reads it through a map, and updates or polls it. */
  void updateThroughMap(Store store) {
    StoreMap<byte[], byte[]> map = StoreMap.of(store, "\u007f", Codec.BYTES, Codec.BYTES);
    checkValue(IN_KEYSPACE, map.values().stream().findFirst().orElse(null));
    Row[] state = states.get(returned).clone();
    Row old = live(state[IN_KEYSPACE]);
    if (old != null && old.expiresAt == null) {
      state[IN_KEYSPACE] = null;
      apply(map::pollFirstEntry, state);
    } else {
      byte[] key = Arrays.copyOfRange(KEYS.get(IN_KEYSPACE), 2, KEYS.get(IN_KEYSPACE).length);
      byte[] value = Fixtures.noise(states.size(), 20);
      state[IN_KEYSPACE] = new Row(value, old == null ? null : old.expiresAt);
      apply(() -> map.merge(key, value, (stored, given) -> given), state);
    }
  }

  /** Deletes every key from {@code first} on. */
  void deleteFrom(Store store, int first) {
    Row[] state = states.get(returned).clone();
    WriteBatch batch = new WriteBatch();
    for (int key = first; key < KEYS.size(); key++) {
      state[key] = null;
      batch.delete(KEYS.get(key));
    }
    apply(store, batch, state);
  }

  /** Deletes the keys from {@code first} on as ranges. */
  void deleteRangeFrom(Store store, int first) {
    Row[] state = states.get(returned).clone();
    WriteBatch batch = new WriteBatch();
    if (first < FIRST_AFTER_BALLAST) {
      deleteRange(batch, state, first, FIRST_AFTER_BALLAST);
    }
    deleteRange(batch, state, Math.max(first, FIRST_AFTER_BALLAST), KEYS.size());
    apply(store, batch, state);
  }

  /** A range stops short of the ballast, and has no end if it reaches past the last key. */
  private static void deleteRange(WriteBatch batch, Row[] state, int from, int wantedEnd) {
    int end = Math.min(wantedEnd, from < FIRST_AFTER_BALLAST ? FIRST_AFTER_BALLAST : KEYS.size());
    Arrays.fill(state, from, end, null);
    batch.deleteRange(
        end == KEYS.size()
            ? KeyRange.from(KEYS.get(from))
            : KeyRange.between(
                KEYS.get(from), end == FIRST_AFTER_BALLAST ? BALLAST.get(0) : KEYS.get(end)));
  }

  /**
   * Every third batch is the commit of a transaction, which reads first and so has something to
   * check.
   */
  private void apply(Store store, WriteBatch batch, Row[] state) {
    if (states.size() % 3 != 0) {
      apply(() -> store.write(batch), state);
      return;
    }
    try (Transaction transaction = store.begin()) {
      transaction.contains(KEYS.get(3));
      transaction.write(batch);
      Fixtures.keysOf(transaction, KeyRange.from(KEYS.get(12)));
      apply(transaction::commit, state);
    }
  }

  private void apply(Runnable write, Row[] state) {
    states.add(state);
    try {
      write.run();
    } catch (WritesRefusedException e) {
      states.remove(states.size() - 1); // A refused write must never show.
      throw e;
    }
    returned = states.size() - 1;
  }

  /**
   * A start that all values share, so that a table wants a dictionary, then noise, and then zeros.
   * A few would fill a block on their own.
   */
  private static byte[] value(SplittableRandom random) {
    int length = random.nextInt(150) == 0 ? 4200 : random.nextInt(60);
    byte[] noise = Fixtures.noise(random.nextLong(), Math.min(40, length / 3));
    return Arrays.copyOf(Bytes.concat(Fixtures.noise(0, length < 10 ? 0 : 16), noise), length);
  }

  /** Notes that every write which has returned must now survive a power loss. */
  void synced() {
    durable = returned;
  }

  /** Returns a history that starts, durably, with the writes that have returned. */
  History fromNow() {
    return new History(clock, states.get(returned));
  }

  /** Returns what a snapshot that is taken now must see for ever. */
  History frozen() {
    return new History(InstantSource.fixed(clock.instant()), states.get(returned));
  }

  /**
   * Checks that the store holds a prefix of whole batches that keeps every promise, and that all
   * ways of reading agree. Returns a history that starts, durably, with what it holds.
   */
  History check(StoreReader store, boolean afterPowerLoss) {
    Row[] found = scan(store);
    int oldest = afterPowerLoss ? durable : returned;
    for (int i = states.size() - 1; i >= oldest; i--) {
      if (matches(states.get(i), found)) {
        for (int key = 0; key < found.length; key++) {
          checkValue(key, found[key], store.get(KEYS.get(key)));
        }
        return new History(clock, found);
      }
    }
    throw new AssertionError(
        "the store holds none of the states %d to %d%nfound  %s%noldest %s"
            .formatted(
                oldest,
                states.size() - 1,
                Arrays.toString(found),
                Arrays.toString(states.get(oldest))));
  }

  /** Checks one answer against the writes that have returned. */
  void checkValue(int key, byte[] answer) {
    checkValue(key, live(states.get(returned)[key]), answer);
  }

  private static void checkValue(int key, Row row, byte[] answer) {
    if (!Arrays.equals(answer, row == null ? null : row.value)) {
      throw new AssertionError(
          "key '%s' gave %s, not %s".formatted(hexOf(KEYS.get(key)), hexOf(answer), row));
    }
  }

  private static Row[] scan(StoreReader store) {
    Row[] found = new Row[KEYS.size()];
    int ballast = 0;
    try (Cursor cursor = store.scan(KeyRange.all())) {
      for (int key = 0; cursor.next(); ) {
        byte[] next = cursor.key();
        if (isBallast(next)) {
          if (ballast++ % 32 == 0 && !store.contains(next)) {
            throw new AssertionError("a filter hides " + hexOf(next));
          }
          continue;
        }
        while (key < found.length && !Arrays.equals(KEYS.get(key), next)) {
          key++;
        }
        if (key == found.length) {
          throw new AssertionError("key '" + hexOf(next) + "' is unknown or out of order");
        }
        found[key++] = new Row(cursor.value(), cursor.expiresAt());
      }
    }
    if (ballast != 0 && ballast != BALLAST.size()) {
      throw new AssertionError("a part of a batch: " + ballast + " keys");
    }
    return found;
  }

  private boolean matches(Row[] state, Row[] found) {
    for (int key = 0; key < state.length; key++) {
      Row row = live(state[key]);
      if (row == null ? found[key] != null : !row.sameAs(found[key])) {
        return false;
      }
    }
    return true;
  }

  private Row live(Row row) {
    return row != null && (row.expiresAt == null || clock.instant().isBefore(row.expiresAt))
        ? row
        : null;
  }
}
