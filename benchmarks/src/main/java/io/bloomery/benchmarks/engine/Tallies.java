package io.bloomery.benchmarks.engine;

import io.bloomery.Store;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.rocksdb.OptimisticTransactionDB;
import org.rocksdb.Options;
import org.rocksdb.PerfLevel;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Transaction;
import org.rocksdb.WriteOptions;

/**
 * Numbers that are each read, raised and written in a transaction, at an engine's default options.
 * For one thread.
 */
public interface Tallies extends AutoCloseable {
  /** Adds one to the number under {@code key}, and returns the result. */
  long raise(byte[] key);

  @Override
  void close();

  static Tallies open(EngineKind kind, Path directory) {
    return kind == EngineKind.BLOOMERY
        ? new InBloomery(Store.open(directory))
        : new InRocks(directory);
  }

  private static long raised(byte @Nullable [] value) {
    return value == null ? 1 : ByteBuffer.wrap(value).getLong() + 1;
  }

  private static byte[] bytesOf(long number) {
    return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }

  /** Through {@link Store#transact}. */
  record InBloomery(Store store) implements Tallies {
    @Override
    public long raise(byte[] key) {
      return store.transact(
          transaction -> {
            long next = raised(transaction.get(key));
            transaction.put(key, bytesOf(next));
            return next;
          });
    }

    @Override
    public void close() {
      store.close();
    }
  }

  /**
   * With its quickest calls: it takes no snapshot, and uses one native transaction again and again.
   */
  final class InRocks implements Tallies {
    static {
      RocksDB.loadLibrary();
    }

    private final NativeObjects owned = new NativeObjects();
    private final ReadOptions reading = owned.add(new ReadOptions());
    private final WriteOptions writing = owned.add(new WriteOptions());
    private final OptimisticTransactionDB db;
    private final Transaction transaction;

    InRocks(Path directory) {
      Options options = RocksOptions.defaults(owned).setCreateIfMissing(true);
      try {
        db = owned.add(OptimisticTransactionDB.open(options, directory.toString()));
      } catch (RocksDBException e) {
        close();
        throw RocksEngine.failure(e);
      }
      db.setPerfLevel(PerfLevel.DISABLE);
      transaction = owned.add(db.beginTransaction(writing));
    }

    @Override
    public long raise(byte[] key) {
      try {
        Transaction reused = db.beginTransaction(writing, transaction);
        long next = raised(reused.getForUpdate(reading, key, true));
        reused.put(key, bytesOf(next));
        reused.commit();
        return next;
      } catch (RocksDBException e) {
        throw RocksEngine.failure(e);
      }
    }

    @Override
    public void close() {
      owned.close();
    }
  }
}
