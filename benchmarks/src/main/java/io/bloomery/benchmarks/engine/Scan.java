package io.bloomery.benchmarks.engine;

/** A position in a scan, for one thread. Buffers are used as by {@link Peer#get}. */
public interface Scan extends AutoCloseable {
  /** Moves to the next row, or to the first. Returns false at the end. */
  boolean next();

  /** Returns this row's key. */
  byte[] key(byte[] buffer);

  /** Returns this row's value. */
  byte[] value(byte[] buffer);

  @Override
  void close();
}
