package io.bloomery;

import io.bloomery.internal.entry.Limits;
import io.bloomery.options.KeyRange;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reads of one keyspace. */
class KeyspaceReader implements StoreReader {
  private final StoreReader whole;
  final Keyspace space;

  KeyspaceReader(StoreReader whole, Keyspace space) {
    this.whole = whole;
    this.space = space;
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return whole.get(space.key(key));
  }

  @Override
  public boolean contains(byte[] key) {
    return whole.contains(space.key(key));
  }

  @Override
  public @Nullable Instant expiresAt(byte[] key) {
    return whole.expiresAt(space.key(key));
  }

  @Override
  public List<byte @Nullable []> getAll(List<byte[]> keys) {
    int maxBytes = whole instanceof Transaction ? Limits.MAX_READ_BYTES : Limits.MAX_BATCH_BYTES;
    return whole.getAll(space.keys(keys, maxBytes));
  }

  @Override
  public Cursor scan(KeyRange range) {
    return whole.scan(space.range(range)).hiding(space.prefix());
  }

  @Override
  public StoreReader keyspace(String name) {
    return new KeyspaceReader(whole, space.inner(name));
  }
}
