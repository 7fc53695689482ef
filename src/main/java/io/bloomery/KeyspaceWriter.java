package io.bloomery;

import io.bloomery.options.KeyRange;
import java.time.Duration;
import java.time.Instant;

/** The reads and writes of one keyspace. */
final class KeyspaceWriter extends KeyspaceReader implements StoreWriter {
  private final StoreWriter writer;

  KeyspaceWriter(StoreWriter whole, Keyspace space) {
    super(whole, space);
    this.writer = whole;
  }

  @Override
  public void put(byte[] key, byte[] value) {
    writer.put(space.key(key), value);
  }

  @Override
  public void put(byte[] key, byte[] value, Duration ttl) {
    writer.put(space.key(key), value, ttl);
  }

  @Override
  public void put(byte[] key, byte[] value, Instant expiresAt) {
    writer.put(space.key(key), value, expiresAt);
  }

  @Override
  public boolean putIfAbsent(byte[] key, byte[] value) {
    return writer.putIfAbsent(space.key(key), value);
  }

  @Override
  public boolean putIfAbsent(byte[] key, byte[] value, Duration ttl) {
    return writer.putIfAbsent(space.key(key), value, ttl);
  }

  @Override
  public void delete(byte[] key) {
    writer.delete(space.key(key));
  }

  @Override
  public void deleteRange(KeyRange range) {
    writer.deleteRange(space.range(range));
  }

  @Override
  public void write(WriteBatch batch) {
    writer.write(space.batch(batch));
  }

  @Override
  public StoreWriter keyspace(String name) {
    return new KeyspaceWriter(writer, space.inner(name));
  }
}
