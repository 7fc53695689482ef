package io.bloomery.benchmarks.engine;

import io.bloomery.options.KeyRange;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A log-structured store, with one method for each job that is measured. Safe for many threads. */
public interface Engine extends Peer {

  /** Returns the keys' values in order, with null for an absent key. */
  List<byte @Nullable []> getAll(List<byte[]> keys);

  /** Starts a scan of all rows, in key order. */
  default Scan scan() {
    return scan(KeyRange.all());
  }

  /** Starts a scan of a range, in key order. The range must not be reversed. */
  Scan scan(KeyRange range);

  /** Returns the put that gives a row its own lifetime, if the engine has one. */
  Optional<ExpiringPut> expiringPut();

  /** Removes a row, with the log on and unsynced. */
  void delete(byte[] key);

  /** Writes the memtable as one table, and waits for it. */
  void flush();

  /** Merges all tables into one run, and waits for it. */
  void compact();

  /** Returns whether a flush or a compaction is running or due. */
  boolean backgroundWorkPending();

  @Override
  default void settle() {
    flush();
    while (backgroundWorkPending()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
  }

  /** Returns the number of entries in each sorted run, oldest run first. */
  List<Long> runEntries();

  /** Returns the number of sorted runs. Any thread may ask, also during a merge. */
  int runs();

  /** Returns the bytes of all table filters. */
  long filterBytes();

  /** Returns the bytes of the tables' files, without any that only wait to be deleted. */
  long tableBytes();

  /** Returns the bytes of the tables that flushes and compactions have written since the open. */
  long tableBytesWritten();

  /** Runs {@code lookups} on this thread, and returns how many blocks they read from files. */
  long blocksReadBy(Runnable lookups);

  /** Stores a row that is absent once its lifetime has passed on the store's clock. */
  interface ExpiringPut {
    void put(byte[] key, byte[] value, Duration lifetime);
  }
}
