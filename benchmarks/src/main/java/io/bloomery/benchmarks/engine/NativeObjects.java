package io.bloomery.benchmarks.engine;

import java.util.ArrayDeque;
import java.util.Deque;
import org.rocksdb.AbstractNativeReference;

/** Owns RocksDB objects, and frees the newest first, since it may refer to the older ones. */
public final class NativeObjects implements AutoCloseable {
  private final Deque<AbstractNativeReference> owned = new ArrayDeque<>();

  public <T extends AbstractNativeReference> T add(T object) {
    owned.push(object);
    return object;
  }

  @Override
  public void close() {
    while (!owned.isEmpty()) {
      owned.pop().close();
    }
  }
}
