package io.bloomery.benchmarks.engine;

import org.jspecify.annotations.Nullable;

/**
 * An open store, with the few calls that every compared store has. It keeps no array that it is
 * given, so callers may reuse them. Only an {@link Engine} is safe for many threads.
 */
public interface Peer extends AutoCloseable {
  /** Readies the calling thread to be timed. */
  default void prepareThread() {}

  /** Returns whether the key is present. Exact, and the call with which misses are timed. */
  boolean contains(byte[] key);

  /**
   * Returns the key's value, or null. The result may be {@code buffer}, which must have the length
   * of the value.
   */
  byte @Nullable [] get(byte[] key, byte[] buffer);

  /**
   * Starts a scan at the first row whose key is at least {@code from}. Close it before the next.
   */
  Scan seek(byte[] from);

  /** As {@link #seek}, but for one thread, so that a store may keep its iterator between calls. */
  default Scan seekWithKeptIterator(byte[] from) {
    return seek(from);
  }

  /** Stores a row. A read is sure to see it only after {@link #settle}, except in an engine. */
  void put(byte[] key, byte[] value);

  /** Makes all rows durable, and waits until the store has no work left to do. */
  void settle();

  @Override
  void close();
}
