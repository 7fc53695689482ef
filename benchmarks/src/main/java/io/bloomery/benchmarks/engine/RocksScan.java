package io.bloomery.benchmarks.engine;

import io.bloomery.options.KeyRange;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;

/** A RocksDB iterator that is told the bounds of its range, so that it looks no further. */
final class RocksScan implements Scan {
  private final NativeObjects owned = new NativeObjects();
  private final RocksIterator iterator;

  private boolean started;

  RocksScan(RocksDB db, ReadOptions reading, KeyRange range) {
    iterator = owned.add(db.newIterator(bounded(reading, range)));
  }

  private ReadOptions bounded(ReadOptions reading, KeyRange range) {
    byte[] lower = range.lowerBound();
    byte[] upper = range.upperBound();
    if (lower.length == 0 && upper == null) {
      return reading;
    }
    ReadOptions bounded = owned.add(new ReadOptions(reading));
    bounded.setIterateLowerBound(owned.add(new Slice(lower)));
    return upper == null ? bounded : bounded.setIterateUpperBound(owned.add(new Slice(upper)));
  }

  @Override
  public boolean next() {
    move();
    return isAtRow(iterator);
  }

  /** Tells the end of the rows from a failure, which throws. */
  static boolean isAtRow(RocksIterator iterator) {
    if (iterator.isValid()) {
      return true;
    }
    try {
      iterator.status();
      return false;
    } catch (RocksDBException e) {
      throw RocksEngine.failure(e);
    }
  }

  private void move() {
    if (started) {
      iterator.next();
    } else {
      started = true;
      iterator.seekToFirst();
    }
  }

  @Override
  public byte[] key(byte[] buffer) {
    return RocksEngine.filled(buffer, iterator.key(buffer));
  }

  @Override
  public byte[] value(byte[] buffer) {
    return RocksEngine.filled(buffer, iterator.value(buffer));
  }

  @Override
  public void close() {
    owned.close();
  }
}
