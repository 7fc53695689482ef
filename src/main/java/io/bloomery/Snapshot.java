package io.bloomery;

import static io.bloomery.internal.base.Checks.given;

import io.bloomery.internal.engine.Engine;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.options.KeyRange;
import java.lang.ref.Reference;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A store as it was at one moment. Later writes and compactions do not change it, and its time
 * stands still, so nothing in it expires.
 *
 * <p>Safe for many threads. While it is open the store keeps every entry that it can see, so close
 * it when done. It ends with the store, and does not survive a reopen. {@link StoreReader} gives
 * the limits and errors.
 */
public final class Snapshot implements StoreReader, AutoCloseable {
  private final Store store;
  private final Engine engine;
  private final ReadPoint readPoint;
  private volatile boolean closed;

  Snapshot(Store store, Engine engine) {
    this.store = store;
    this.engine = engine;
    this.readPoint = engine.openSnapshot(this);
  }

  /** Returns the store that this is a snapshot of, also after the close. */
  public Store store() {
    return store;
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    checkOpen();
    Entry entry = engine.get(Arguments.key(key), readPoint);
    checkOpen();
    return entry == null ? null : entry.value();
  }

  @Override
  public boolean contains(byte[] key) {
    return find(key) != null;
  }

  @Override
  public @Nullable Instant expiresAt(byte[] key) {
    Entry entry = find(key);
    return entry == null ? null : entry.expiry();
  }

  private @Nullable Entry find(byte[] key) {
    checkOpen();
    Entry entry = engine.find(Arguments.key(key), readPoint);
    checkOpen();
    return entry;
  }

  @Override
  public List<byte @Nullable []> getAll(List<byte[]> keys) {
    checkOpen();
    List<byte @Nullable []> values = engine.getAll(Arguments.keys(keys), readPoint);
    checkOpen();
    return values;
  }

  /** {@inheritDoc} The cursor stays usable after this snapshot is closed. */
  @Override
  public Cursor scan(KeyRange range) {
    checkOpen();
    Cursor cursor = new Cursor(engine.scan(given(range, "range"), readPoint));
    if (closed) {
      cursor.close();
    }
    checkOpen();
    return cursor;
  }

  @Override
  public StoreReader keyspace(String name) {
    return new KeyspaceReader(this, Keyspace.named(name));
  }

  /** Also called after a read: a close that raced it may have let a compaction drop its answer. */
  @SuppressWarnings("ReachabilityFenceUsage") // A read that has thrown needs the snapshot no more.
  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the snapshot is closed");
    }
    Reference.reachabilityFence(this); // The store closes a snapshot that has become unreachable.
  }

  /** Lets compaction reclaim what only this snapshot could see. A second call does nothing. */
  @Override
  public void close() {
    closed = true;
    try {
      engine.closeSnapshot(readPoint);
    } finally {
      Reference.reachabilityFence(this); // Or it could be reported as never closed.
    }
  }
}
