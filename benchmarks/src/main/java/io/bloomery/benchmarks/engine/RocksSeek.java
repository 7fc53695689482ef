package io.bloomery.benchmarks.engine;

import org.rocksdb.RocksIterator;

/** A scan from one key on. It sets no bounds, which would cost native objects for each seek. */
final class RocksSeek implements Scan {
  private final RocksIterator iterator;
  private final Runnable release;
  private boolean started;

  RocksSeek(RocksIterator iterator, byte[] from, Runnable release) {
    this.iterator = iterator;
    this.release = release;
    iterator.seek(from);
  }

  @Override
  public boolean next() {
    if (started) {
      iterator.next();
    }
    started = true;
    return RocksScan.isAtRow(iterator);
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
    release.run();
  }
}
