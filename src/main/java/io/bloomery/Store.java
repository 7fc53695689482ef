package io.bloomery;

import static io.bloomery.internal.base.Checks.given;

import io.bloomery.error.ConflictException;
import io.bloomery.error.CorruptionException;
import io.bloomery.error.NewerFormatException;
import io.bloomery.error.StoreChangedException;
import io.bloomery.error.StoreException;
import io.bloomery.error.StoreLockedException;
import io.bloomery.error.StoreNotFoundException;
import io.bloomery.error.WritesRefusedException;
import io.bloomery.internal.admin.Repairer;
import io.bloomery.internal.admin.Verifier;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.engine.Engine;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.engine.ToolDoor;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.transaction.ConflictRetry;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.stats.Explanation;
import io.bloomery.stats.Repair;
import io.bloomery.stats.Stats;
import io.bloomery.stats.Verification;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A sorted, persistent map from byte arrays to byte arrays, in one folder.
 *
 * <pre>{@code
 * try (Store store = Store.open(Path.of("data"))) {
 *   store.put(key, value);
 *   byte[] found = store.get(key);
 * }
 * }</pre>
 *
 * <p><b>Threads.</b> A store is safe for many threads. Every write is atomic, and is seen by every
 * read that starts after it has returned. An interrupt fails no call, and the thread's flag stays
 * set. The one exception is a reader beside a writer: see {@link StoreChangedException}.
 *
 * <p><b>Ownership.</b> Arrays that are passed in are copied, and those returned belong to the
 * caller.
 *
 * <p><b>Limits.</b> See {@link #MAX_KEY_BYTES}, {@link #MAX_VALUE_BYTES} and {@link
 * #MAX_BATCH_BYTES}. The empty key and the empty value are ordinary. An expiry is exact to the
 * nanosecond, and cannot lie after 11 April 2262.
 *
 * <p><b>Errors.</b> A null or oversized argument throws {@link IllegalArgumentException}, and
 * nothing is written. A call after {@link #close}, except of {@link #stats}, or a write to a
 * read-only store, throws {@link IllegalStateException}. A failure of the disk throws {@link
 * StoreException}. A write that threw its subclass {@link WritesRefusedException} was not begun.
 * One that threw any other may or may not be there after a reopen, but never in part; until that
 * reopen the store serves reads and refuses all writes with the first cause.
 */
public final class Store implements StoreWriter, AutoCloseable {
  /** The longest key: 64 KiB. */
  public static final int MAX_KEY_BYTES = Limits.MAX_KEY_BYTES;

  /** The longest value: 64 MiB. */
  public static final int MAX_VALUE_BYTES = Limits.MAX_VALUE_BYTES;

  /** The most that the keys and values of one batch may add up to: 256 MiB. */
  public static final int MAX_BATCH_BYTES = Limits.MAX_BATCH_BYTES;

  static {
    ToolDoor.unlockWith(new ToolDoor.Key(Store::new, store -> ((Store) store).engine));
  }

  private final Engine engine;

  private Store(Engine engine) {
    this.engine = engine;
  }

  /** Opens a store with the default options. See {@link #open(Path, Options)}. */
  public static Store open(Path folder) {
    return open(folder, Options.builder().build());
  }

  /**
   * Opens the store in {@code folder}, and recovers it if it was not closed. A missing or empty
   * folder gets a new store, unless the options are read-only or have {@code
   * createIfMissing(false)}.
   *
   * <p>A {@linkplain Options.Builder#readOnly read-only} open works beside a writer, in any
   * process.
   *
   * @throws StoreLockedException if this open is for writing, and another writer or a repair has
   *     the store
   * @throws CorruptionException if a file of the store is missing, or damaged in a part that the
   *     open reads; nothing is changed. Other damage is found by the first read that needs it, or
   *     by {@link #verify}
   * @throws StoreNotFoundException if the folder holds something else, or nothing and no store may
   *     be created
   * @throws NewerFormatException if a later release wrote the store
   * @throws StoreException if the disk fails
   */
  public static Store open(Path folder, Options options) {
    given(folder, "folder");
    return new Store(
        Engine.open(folder, options, Environment.local(given(options, "options").readMode())));
  }

  /**
   * Reads all of the store in {@code folder}, and changes nothing. It checks every checksum, the
   * order of the keys, and that each filter holds all the keys of its table. Beside a writer, it
   * checks the files that the store has when the call begins.
   *
   * @return the damage found, which is reported and not thrown
   * @throws StoreNotFoundException if there is no store
   * @throws NewerFormatException if a later release wrote the store
   * @throws StoreException if the disk fails
   */
  public static Verification verify(Path folder) {
    return Verifier.verify(new LocalDisk(), given(folder, "folder"));
  }

  /**
   * Copies all that is readable of the store in {@code damaged} into a new store, and leaves the
   * original as it is. Read the result's losses before trusting the copy. An existing empty folder,
   * or a link to one, is filled in place.
   *
   * @throws IllegalArgumentException if {@code target} is a file, is not empty, or is inside the
   *     damaged store's folder
   * @throws StoreLockedException if the damaged store is open for writing
   * @throws StoreNotFoundException if there is no store
   * @throws NewerFormatException if a later release wrote the store
   * @throws StoreException if the new store cannot be written
   */
  public static Repair repair(Path damaged, Path target) {
    return Repairer.repair(new LocalDisk(), given(damaged, "damaged"), given(target, "target"));
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    Entry entry = engine.get(Arguments.key(key), null);
    return entry == null ? null : entry.value();
  }

  @Override
  public boolean contains(byte[] key) {
    return engine.find(Arguments.key(key), null) != null;
  }

  @Override
  public List<byte @Nullable []> getAll(List<byte[]> keys) {
    return engine.getAll(Arguments.keys(keys), null);
  }

  @Override
  public Cursor scan(KeyRange range) {
    return new Cursor(engine.scan(given(range, "range"), null));
  }

  @Override
  public @Nullable Instant expiresAt(byte[] key) {
    Entry entry = engine.find(Arguments.key(key), null);
    return entry == null ? null : entry.expiry();
  }

  @Override
  public void put(byte[] key, byte[] value) {
    engine.writes().write(List.of(Arguments.put(key, value)));
  }

  @Override
  public void put(byte[] key, byte[] value, Duration ttl) {
    engine.writes().write(List.of(Arguments.put(key, value, ttl)));
  }

  @Override
  public void put(byte[] key, byte[] value, Instant expiresAt) {
    engine.writes().write(List.of(Arguments.put(key, value, expiresAt)));
  }

  @Override
  public boolean putIfAbsent(byte[] key, byte[] value) {
    return engine.transactions().putIfAbsent(Arguments.put(key, value));
  }

  @Override
  public boolean putIfAbsent(byte[] key, byte[] value, Duration ttl) {
    return engine.transactions().putIfAbsent(Arguments.put(key, value, ttl));
  }

  @Override
  public void delete(byte[] key) {
    engine.writes().write(List.of(Mutation.delete(given(key, "key"))));
  }

  @Override
  public void deleteRange(KeyRange range) {
    write(new WriteBatch().deleteRange(range));
  }

  @Override
  public void write(WriteBatch batch) {
    engine.writes().write(given(batch, "batch").mutations());
  }

  /** Starts a transaction, which the caller must close. {@link #transact} is usually simpler. */
  public Transaction begin() {
    return new Transaction(this, engine.transactions());
  }

  /**
   * Runs {@code work} in a transaction, commits that, and returns the result. After a conflict it
   * runs {@code work} again, which should therefore change nothing outside the transaction. An
   * exception from {@code work} discards the writes, and reaches the caller. While it runs, a write
   * from its thread to this store that does not go through the transaction throws {@link
   * IllegalStateException}.
   *
   * <p>It ends however many threads write the same keys. After three conflicts, writers of the keys
   * that it has read wait for it, each for up to a second.
   *
   * @throws ConflictException after 32 tries that holding writers back could not save, which takes
   *     work that runs for over a second, or during which a key that it has read expires
   */
  public <T extends @Nullable Object> T transact(Function<Transaction, T> work) {
    given(work, "work");
    try (ConflictRetry retry = engine.transactions().retry()) {
      while (true) {
        try (Transaction transaction = begin()) {
          T result = transaction.run(work);
          if (transaction.commitUnlessEnded(retry)) {
            return result;
          }
        }
        retry.awaitNextTry();
      }
    }
  }

  /** Returns a snapshot of the store as it is now, which the caller must close. */
  public Snapshot snapshot() {
    return new Snapshot(this, engine);
  }

  /**
   * Makes every write that has returned survive a power loss. Without a log, that takes a flush.
   */
  public void sync() {
    engine.sync();
  }

  /** Moves every write that has returned from memory into a table, and returns when done. */
  public void flush() {
    engine.flush();
  }

  /**
   * Flushes, merges all tables into one sorted run, and returns when done. Writes go on meanwhile.
   * This drops what is deleted, overwritten or expired, unless a snapshot can see it, and leaves no
   * piece of it in a dictionary. It needs free disk space for a second copy of the live data,
   * beside the store's reserve.
   */
  public void compact() {
    engine.compact(KeyRange.all());
  }

  /**
   * As {@link #compact}, for the tables that overlap {@code range} and the older ones that overlap
   * those. The dictionaries of other tables may still have pieces of the range's deleted rows.
   */
  public void compactRange(KeyRange range) {
    engine.compact(given(range, "range"));
  }

  /**
   * Returns about how many bytes of the tables hold keys of {@code range}, to within two blocks for
   * each sorted run. It reads no block. Deleted rows count until they are reclaimed, and rows in
   * memory count once they are flushed.
   */
  public long estimatedBytes(KeyRange range) {
    return engine.estimatedBytes(given(range, "range"));
  }

  /**
   * Makes {@code folder} a durable, independent store that holds this one's contents at one moment.
   * Writes go on meanwhile. Tables are shared by hard links where the file system allows, and
   * copied elsewhere. It also works on a store that is read-only or refuses writes. An existing
   * empty folder, or a link to one, is filled in place. Tables are not checked, but one that is
   * known to be damaged is named in a warning. Only users who can read this store can read the
   * checkpoint. Where a link would let others read a table, it is copied instead.
   *
   * @throws IllegalArgumentException if {@code folder} is a file, is not empty, or is inside this
   *     store's folder
   */
  public void checkpoint(Path folder) {
    engine.checkpoint(given(folder, "folder"));
  }

  /**
   * Makes {@code folder} a backup of this store at one moment, or brings an earlier backup there up
   * to date. Writes go on meanwhile. A backup is an ordinary store, made of real copies whose
   * checksums have been checked. Only the tables that it lacks are copied, and those that it no
   * longer needs are deleted. If this call fails or is killed, the earlier backup is still whole.
   * It also works on a store that is read-only or refuses writes. It begins with a {@link #sync},
   * and goes on if that fails.
   *
   * @throws IllegalArgumentException if {@code folder} is neither new, empty nor a backup of this
   *     store, if it has writes that this store lacks, or if it is inside this store's folder
   * @throws StoreLockedException if the backup is open for writing, or another call is updating it
   * @throws CorruptionException if a table that must be copied is damaged
   */
  public void backup(Path folder) {
    engine.backup(given(folder, "folder"), (bytes, totalBytes) -> {});
  }

  /**
   * Changes the filter policy, and stores it. New tables follow it. A Ribbon budget also applies to
   * the existing Ribbon tables before this returns, with no table rewritten; other existing tables
   * keep their filters until {@link #rebuildFilters} or a compaction.
   */
  public void setFilterPolicy(FilterPolicy policy) {
    engine.setFilterPolicy(given(policy, "policy"));
  }

  /**
   * Gives every table the current filter policy and prefix rule, and returns when done. Each table
   * that needs it is rewritten alone; nothing is merged, and reads and writes go on.
   */
  public void rebuildFilters() {
    engine.rebuildFilters();
  }

  /**
   * Returns the store's figures now, cheaply enough to be called for each gauge. After {@link
   * #close} it does not throw: the counters keep their last values, and the rest is 0 or empty.
   */
  public Stats stats() {
    return engine.stats();
  }

  /**
   * Runs a get of {@code key} and returns its steps. It uses the block cache as any get does, but
   * is not counted in {@link #stats}.
   */
  public Explanation explain(byte[] key) {
    return engine.explain(Arguments.key(key));
  }

  /**
   * Flushes a memtable of more than 4 MiB or without a log, syncs the log, abandons a running
   * compaction, closes all cursors, snapshots and transactions, unlocks the folder, and lets go of
   * its memory and threads. If writes have left a pile of sorted runs, it first merges them for up
   * to a few seconds. A second call does nothing.
   *
   * @throws StoreException if the disk fails; the store is closed and unlocked all the same
   */
  @Override
  public void close() {
    engine.close();
  }
}
