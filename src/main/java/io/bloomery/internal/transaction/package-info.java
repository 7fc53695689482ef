/**
 * Writes, and those that depend on reads. A plain put is a transaction that has read nothing, and
 * both go through {@link io.bloomery.internal.transaction.WritePath}. For the rest, start with
 * {@link io.bloomery.internal.transaction.OptimisticTransaction}.
 *
 * <p>Transactions are optimistic (Kung and Robinson, 1981). One reads from a snapshot, notes what
 * it has read, and keeps its writes to itself. Its commit looks for newer entries in those places,
 * and writes only if there is none. The look and the write happen under the write lock, so the
 * outcome is that of running the transactions one by one, in the order of their commits.
 *
 * <p>The store keeps no history for this, so other writers pay nothing and no transaction is too
 * old. The snapshot is enough: while it is open, no merge drops an entry that changes what it sees.
 *
 * <p>Read next: {@code io.bloomery.internal.recovery}.
 */
@NullMarked
package io.bloomery.internal.transaction;

import org.jspecify.annotations.NullMarked;
