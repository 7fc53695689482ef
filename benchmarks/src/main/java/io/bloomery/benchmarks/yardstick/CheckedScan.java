package io.bloomery.benchmarks.yardstick;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.Peer;
import io.bloomery.benchmarks.engine.Scan;

/**
 * A full scan that throws {@link IllegalStateException} unless it sees exactly the data set: right
 * rows, in rising order, and as many as there are.
 */
public final class CheckedScan implements AutoCloseable {
  private final Scan scan;
  private final Rows rows;
  private final byte[] keyBuffer = new byte[Rows.KEY_BYTES];
  private final byte[] valueBuffer = new byte[Rows.VALUE_BYTES];
  private long id; // No row has the id 0, so this starts below them all.
  private long seen;

  public CheckedScan(Peer store, Rows rows) {
    // LMDB refuses an empty key, and every row lies above this one.
    this.scan = store instanceof Engine engine ? engine.scan() : store.seek(new byte[1]);
    this.rows = rows;
  }

  /** Scans to the end. */
  public static void checkAll(Peer store, Rows rows) {
    try (CheckedScan scan = new CheckedScan(store, rows)) {
      while (scan.next()) {}
    }
  }

  /** Reads and checks the next row's key and value. Returns false at the end. */
  public boolean next() {
    if (!scan.next()) {
      if (seen != rows.count()) {
        throw new IllegalStateException("a scan ended after " + seen + " rows of " + rows.count());
      }
      return false;
    }
    byte[] key = scan.key(keyBuffer);
    long previous = id;
    id = rows.idIn(key);
    if (Long.compareUnsigned(previous, id) >= 0
        || !rows.isKey(key)
        || !Rows.isValue(id, scan.value(valueBuffer))) {
      throw new IllegalStateException("a scan gave a wrong row after " + seen + " right ones");
    }
    seen++;
    return true;
  }

  @Override
  public void close() {
    scan.close();
  }
}
