package io.bloomery.benchmarks.engine;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.type.BasicDataType;
import org.h2.mvstore.type.ByteArrayDataType;
import org.jspecify.annotations.Nullable;

/**
 * H2's MVStore, with one map of byte arrays. Its reads return its cached arrays, without a copy.
 */
final class MvStorePeer implements Peer {
  private final MVStore store;
  private final MVMap<byte[], byte[]> rows;

  MvStorePeer(Path directory, PeerSettings settings) {
    store =
        new MVStore.Builder()
            .fileName(directory.resolve("rows.mv").toString())
            .cacheSize(Math.toIntExact(settings.cacheBytes() >> 20))
            .open();
    rows =
        store.openMap(
            "rows",
            new MVMap.Builder<byte[], byte[]>()
                .keyType(new OrderedBytes())
                .valueType(ByteArrayDataType.INSTANCE));
  }

  @Override
  public boolean contains(byte[] key) {
    return rows.get(key) != null;
  }

  @Override
  public byte @Nullable [] get(byte[] key, byte[] buffer) {
    return rows.get(key);
  }

  @Override
  public Scan seek(byte[] from) {
    Cursor<byte[], byte[]> cursor = rows.cursor(from);
    return new Scan() {
      @Override
      public boolean next() {
        if (!cursor.hasNext()) {
          return false;
        }
        cursor.next();
        return true;
      }

      @Override
      public byte[] key(byte[] buffer) {
        return cursor.getKey();
      }

      @Override
      public byte[] value(byte[] buffer) {
        return cursor.getValue();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void put(byte[] key, byte[] value) {
    rows.put(key.clone(), value.clone());
  }

  @Override
  public void settle() {
    store.commit();
    store.sync();
  }

  @Override
  public void close() {
    store.close();
  }

  /** H2's type for arrays, with the unsigned order of the other stores. */
  private static final class OrderedBytes extends BasicDataType<byte[]> {
    @Override
    public int compare(byte[] one, byte[] other) {
      return Arrays.compareUnsigned(one, other);
    }

    @Override
    public int getMemory(byte[] key) {
      return ByteArrayDataType.INSTANCE.getMemory(key);
    }

    @Override
    public void write(WriteBuffer buffer, byte[] key) {
      ByteArrayDataType.INSTANCE.write(buffer, key);
    }

    @Override
    public byte[] read(ByteBuffer buffer) {
      return ByteArrayDataType.INSTANCE.read(buffer);
    }

    @Override
    public byte[][] createStorage(int size) {
      return new byte[size][];
    }
  }
}
