package io.bloomery.benchmarks.writing;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.Scan;
import java.util.Arrays;
import java.util.SplittableRandom;

/** One thread's calls to an engine, by row number. It checks every answer. */
final class Writer {
  private static final int ROWS_PER_SEEK = 20;
  private static final int OVERWRITES_PER_SEEK = 4;

  private final Engine engine;
  private final RowKind kind;
  private final SplittableRandom random = new SplittableRandom(1);
  private final byte[] key;
  private final byte[] value;
  private final byte[] foundKey;
  private final byte[] foundValue;

  /** How often each row has been overwritten, modulo 256. */
  private final byte[] versions;

  Writer(Engine engine, RowKind kind, int rows) {
    engine.prepareThread();
    this.engine = engine;
    this.kind = kind;
    this.key = new byte[kind.keyBytes()];
    this.value = new byte[kind.valueBytes()];
    this.foundKey = key.clone();
    this.foundValue = value.clone();
    this.versions = new byte[rows];
  }

  void put(int row) {
    engine.put(kind.key(row, key), valueOf(row));
  }

  void putIfNew(int row) {
    check(!engine.contains(kind.key(row, key)), row, "was found before it was put");
    engine.put(key, valueOf(row));
  }

  void update() {
    int row = random.nextInt(versions.length);
    check(Arrays.equals(engine.get(kind.key(row, key), foundValue), valueOf(row)), row, "is wrong");
    overwrite(row);
  }

  void browse() {
    try (Scan scan = engine.seek(kind.key(random.nextInt(versions.length), key))) {
      checkRows(scan, ROWS_PER_SEEK, true);
    }
    for (int i = 0; i < OVERWRITES_PER_SEEK; i++) {
      overwrite(random.nextInt(versions.length));
    }
  }

  private void overwrite(int row) {
    versions[row]++;
    put(row);
  }

  /** Scans the store, which must hold just the newest version of each row. */
  void checkAll() {
    try (Scan scan = engine.scan()) {
      long found = checkRows(scan, Long.MAX_VALUE, false);
      check(found == versions.length, found, "is where a scan ended");
    }
  }

  /** Returns how many rows there were. {@code startsAtKey} says that the first has {@link #key}. */
  private long checkRows(Scan scan, long limit, boolean startsAtKey) {
    long found = 0;
    for (; found < limit && scan.next(); found++) {
      byte[] next = scan.key(foundKey);
      long row = kind.rowOf(next);
      int order = Arrays.compareUnsigned(key, next);
      check(found > 0 ? order < 0 : !startsAtKey || order == 0, row, "is out of order");
      check(row >= 0 && row < versions.length, row, "was never put");
      check(Arrays.equals(next, kind.key(row, key)), row, "has the wrong key");
      check(Arrays.equals(scan.value(foundValue), valueOf((int) row)), row, "has the wrong value");
    }
    check(found > 0, 0, "and all others are missing from a scan");
    return found;
  }

  private byte[] valueOf(int row) {
    return kind.value(row, Byte.toUnsignedInt(versions[row]), value);
  }

  private static void check(boolean holds, long row, String fault) {
    if (!holds) {
      throw new IllegalStateException("row " + row + " " + fault);
    }
  }
}
