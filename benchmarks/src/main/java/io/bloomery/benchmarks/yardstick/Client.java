package io.bloomery.benchmarks.yardstick;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.Peer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One thread's calls to a store. A wrong answer throws {@link IllegalStateException}.
 *
 * <p>No missing key is asked twice, and hits are drawn from all rows, so there is no small set of
 * keys for the processor's caches to learn.
 */
public final class Client {
  public static final int BATCH_KEYS = 100;

  static final long DRAWS_PER_CLIENT = 1L << 48;

  /** Under half of the rows in a 4 KiB block, so that a get at this spacing meets every block. */
  private static final int WARMING_STEP = 16;

  private final Peer store;
  private final Rows rows;
  private final byte[] key = new byte[Rows.KEY_BYTES];
  private final byte[] value = new byte[Rows.VALUE_BYTES];
  private final List<byte[]> batch =
      Stream.generate(() -> new byte[Rows.KEY_BYTES]).limit(BATCH_KEYS).toList();

  /** Always above the last row, so it also serves as the number of a missing one. */
  private long draw;

  /** Clients with the same {@code number}, from 0, ask for the same keys in the same order. */
  public Client(Peer store, Rows rows, int number) {
    store.prepareThread();
    this.store = store;
    this.rows = rows;
    this.draw = (number + 1L) * DRAWS_PER_CLIENT;
  }

  /** Looks up a missing key. */
  public void miss() {
    if (store.contains(rows.key(draw++, key))) {
      throw new IllegalStateException("a key that was never stored was found");
    }
  }

  /** Looks up {@link #BATCH_KEYS} missing keys in one call, which only an {@link Engine} has. */
  public void missBatch() {
    if (!(store instanceof Engine engine)) {
      throw new IllegalStateException("this store has no call for a batch");
    }
    for (byte[] batchKey : batch) {
      rows.key(draw++, batchKey);
    }
    int absent = 0;
    for (Object answer : engine.getAll(batch)) {
      if (answer != null) {
        throw new IllegalStateException("a key that was never stored was found in a batch");
      }
      absent++;
    }
    if (absent != BATCH_KEYS) {
      throw new IllegalStateException(absent + " answers came for " + BATCH_KEYS + " keys");
    }
  }

  /** Gets a random row. */
  public void hit() {
    get(rows.pick(draw++));
  }

  /** Gets this row. */
  public void get(long row) {
    if (!Rows.isValue(Rows.id(row), store.get(rows.key(row, key), value))) {
      throw new IllegalStateException("row " + row + " is missing or has the wrong value");
    }
  }

  /**
   * Brings the blocks of a run that holds these rows into the cache. It uses gets, because an
   * engine need not cache what it scans.
   */
  public void warm(long from, long to) {
    // With the top bit flipped, ids sort as their keys do.
    long[] ids = LongStream.range(from, to).map(row -> Rows.id(row) ^ Long.MIN_VALUE).toArray();
    Arrays.sort(ids);
    for (int i = 0; i < ids.length; i += WARMING_STEP) {
      get(Rows.row(ids[i] ^ Long.MIN_VALUE));
    }
  }

  /** Stores the rows from {@code from} up to, but without, {@code to}. */
  public void put(long from, long to) {
    for (long row = from; row < to; row++) {
      store.put(rows.key(row, key), rows.value(row, value));
    }
  }

  /** Stores all rows and flushes, then waits until the engine has no work left to do. */
  public void load() {
    put(0, rows.count());
    store.settle();
  }
}
