package io.bloomery.benchmarks.engine;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.lmdbjava.Cursor;
import org.lmdbjava.Dbi;
import org.lmdbjava.DbiFlags;
import org.lmdbjava.Env;
import org.lmdbjava.EnvFlags;
import org.lmdbjava.GetOp;
import org.lmdbjava.Txn;

/**
 * LMDB through lmdbjava, with direct buffers and the binding's own checks off. All reads share one
 * transaction and one cursor, and copy what they find out of the map. Puts go into a writable map,
 * and are committed unsynced in batches, with one sync at the end. There is no log, so a crash of
 * the process loses the open batch. LMDB has no cache of its own and no checksums.
 */
final class LmdbPeer implements Peer {
  private static final int ROWS_PER_COMMIT = 10_000;
  private static final int MAX_KEY_OR_VALUE_BYTES = 511;

  /** Room for the pages that the last few commits have copied. */
  private static final long SPARE_BYTES = 192 << 20;

  static {
    System.setProperty(Env.DISABLE_CHECKS_PROP, "true");
  }

  private final Env<ByteBuffer> env;
  private final Dbi<ByteBuffer> rows;
  private final ByteBuffer keyBuffer = ByteBuffer.allocateDirect(MAX_KEY_OR_VALUE_BYTES);
  private final ByteBuffer valueBuffer = ByteBuffer.allocateDirect(MAX_KEY_OR_VALUE_BYTES);
  private @Nullable Reading reading;
  private @Nullable Txn<ByteBuffer> writing;
  private int uncommitted;

  private record Reading(Txn<ByteBuffer> transaction, Cursor<ByteBuffer> cursor) {}

  LmdbPeer(Path directory, PeerSettings settings) {
    // Random inserts leave pages about two thirds full.
    long mapBytes = 2 * settings.dataBytes() + SPARE_BYTES;
    env =
        Env.create()
            .setMapSize(mapBytes)
            .open(
                directory.toFile(), EnvFlags.MDB_NOSYNC, EnvFlags.MDB_WRITEMAP, EnvFlags.MDB_NOTLS);
    rows = env.openDbi("rows", DbiFlags.MDB_CREATE);
  }

  @Override
  public boolean contains(byte[] key) {
    return find(key) != null;
  }

  @Override
  public byte @Nullable [] get(byte[] key, byte[] buffer) {
    ByteBuffer value = find(key);
    return value == null ? null : copied(value, buffer);
  }

  private @Nullable ByteBuffer find(byte[] key) {
    return rows.get(reading().transaction(), holding(keyBuffer, key));
  }

  @Override
  public Scan seek(byte[] from) {
    Cursor<ByteBuffer> cursor = reading().cursor();
    boolean found = cursor.get(holding(keyBuffer, from), GetOp.MDB_SET_RANGE);
    return new Scan() {
      private boolean started;

      @Override
      public boolean next() {
        if (started) {
          return cursor.next();
        }
        started = true;
        return found;
      }

      @Override
      public byte[] key(byte[] buffer) {
        return copied(cursor.key(), buffer);
      }

      @Override
      public byte[] value(byte[] buffer) {
        return copied(cursor.val(), buffer);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void put(byte[] key, byte[] value) {
    if (writing == null) {
      // An open reader would keep LMDB from reusing any page.
      stopReading();
      writing = env.txnWrite();
    }
    rows.put(writing, holding(keyBuffer, key), holding(valueBuffer, value));
    if (++uncommitted == ROWS_PER_COMMIT) {
      commit();
    }
  }

  @Override
  public void settle() {
    commit();
    env.sync(true);
  }

  @Override
  public void close() {
    stopReading();
    commit();
    env.close();
  }

  private Reading reading() {
    if (reading == null) {
      commit();
      Txn<ByteBuffer> transaction = env.txnRead();
      reading = new Reading(transaction, rows.openCursor(transaction));
    }
    return reading;
  }

  private void stopReading() {
    if (reading != null) {
      reading.cursor().close();
      reading.transaction().close();
      reading = null;
    }
  }

  private void commit() {
    if (writing != null) {
      try (Txn<ByteBuffer> transaction = writing) {
        writing = null;
        uncommitted = 0;
        transaction.commit();
      }
    }
  }

  private static ByteBuffer holding(ByteBuffer buffer, byte[] bytes) {
    return buffer.clear().put(bytes).flip();
  }

  private static byte[] copied(ByteBuffer found, byte[] buffer) {
    if (found.remaining() != buffer.length) {
      throw new IllegalStateException(
          "expected " + buffer.length + " bytes, but got " + found.remaining());
    }
    found.get(found.position(), buffer);
    return buffer;
  }
}
