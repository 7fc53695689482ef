package io.bloomery;

import static io.bloomery.internal.base.Checks.given;

import io.bloomery.error.ConflictException;
import io.bloomery.error.StoreException;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.transaction.ConflictRetry;
import io.bloomery.internal.transaction.OptimisticTransaction;
import io.bloomery.internal.transaction.Transactions;
import io.bloomery.options.KeyRange;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes that take effect together, as if no other thread were using the store.
 *
 * <pre>{@code
 * try (Transaction transaction = store.begin()) {
 *   transaction.put(to, transaction.get(from));
 *   transaction.delete(from);
 *   transaction.commit();
 * }
 * }</pre>
 *
 * <p>It reads the store as it was at {@link Store#begin}, with its own writes on top. It locks
 * nothing. Instead, {@link #commit} fails if anything that it has read has changed since: a key, an
 * absent key, or the part of a range that a cursor has passed over. A key that has expired has
 * changed, and so has one that is present again because the clock was set back. Writes alone never
 * conflict. A ttl counts from the call that is given it.
 *
 * <p><b>Limits.</b> Its writes must fit in one {@link WriteBatch}. A deleted range with no end
 * counts as ending at the largest key, so the commit can be refused if another writer adds a longer
 * largest key meanwhile. The transaction may read a million different keys and ranges, of 64 MiB
 * together; a scan is one range, however long, and each seek starts another. A call that would pass
 * a limit throws {@link IllegalArgumentException}, and changes nothing. A cursor's step is never
 * refused. A transaction may stay open for any time, and keeps old rows on disk meanwhile, as a
 * {@link Snapshot} does.
 *
 * <p>For one thread at a time. After a commit or a close, its cursors are closed, and every method
 * but {@link #close} throws {@link IllegalStateException}.
 */
public final class Transaction implements StoreWriter, AutoCloseable {
  private final Store store;
  private final OptimisticTransaction transaction;

  Transaction(Store store, Transactions transactions) {
    this.store = store;
    this.transaction = transactions.begin();
  }

  /** Returns the store that this is a transaction of, also after its end. */
  public Store store() {
    return store;
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    Entry entry = transaction.get(Arguments.key(key));
    return entry == null ? null : entry.value();
  }

  @Override
  public boolean contains(byte[] key) {
    return transaction.find(Arguments.key(key)) != null;
  }

  @Override
  public @Nullable Instant expiresAt(byte[] key) {
    Entry entry = transaction.find(Arguments.key(key));
    return entry == null ? null : entry.expiry();
  }

  @Override
  public List<byte @Nullable []> getAll(List<byte[]> keys) {
    return transaction.getAll(Arguments.keys(keys));
  }

  /** {@inheritDoc} It does not show the writes that this transaction makes after the call. */
  @Override
  public Cursor scan(KeyRange range) {
    return new Cursor(transaction.scan(given(range, "range")));
  }

  @Override
  public void put(byte[] key, byte[] value) {
    add(Arguments.put(key, value));
  }

  @Override
  public void put(byte[] key, byte[] value, Duration ttl) {
    add(Arguments.put(key, value, ttl));
  }

  @Override
  public void put(byte[] key, byte[] value, Instant expiresAt) {
    add(Arguments.put(key, value, expiresAt));
  }

  @Override
  public boolean putIfAbsent(byte[] key, byte[] value) {
    return transaction.putIfAbsent(Arguments.put(key, value));
  }

  @Override
  public boolean putIfAbsent(byte[] key, byte[] value, Duration ttl) {
    return transaction.putIfAbsent(Arguments.put(key, value, ttl));
  }

  @Override
  public void delete(byte[] key) {
    add(Mutation.delete(given(key, "key")));
  }

  @Override
  public void deleteRange(KeyRange range) {
    write(new WriteBatch().deleteRange(range));
  }

  @Override
  public void write(WriteBatch batch) {
    transaction.write(given(batch, "batch").mutations());
  }

  /**
   * Returns how many puts and deletes it has made so far, also of the same key. If that has grown
   * since a cursor was opened, the cursor does not show all of them.
   */
  public int writeCount() {
    return transaction.writeCount();
  }

  private void add(Mutation mutation) {
    transaction.write(List.of(mutation.copy()));
  }

  /**
   * Makes the writes, as one atomic batch with the store's durability. That ends the transaction,
   * whether it returns or throws. A transaction that has not written never conflicts.
   *
   * @throws ConflictException if something that it read has changed; nothing is written
   * @throws StoreException as any write to the {@link Store} does
   */
  public void commit() {
    if (!transaction.commit(null)) {
      throw new ConflictException(
          "the transaction was not committed, because something that it read has changed or expired since it began");
    }
  }

  <T extends @Nullable Object> T run(Function<Transaction, T> work) {
    return transaction.enclose(() -> work.apply(this));
  }

  /** Returns false after a conflict. */
  boolean commitUnlessEnded(ConflictRetry retry) {
    return transaction.hasEnded() || transaction.commit(retry);
  }

  /** Discards the writes, unless they have been committed. A second call does nothing. */
  @Override
  public void close() {
    transaction.end();
  }
}
