/**
 * Writes, and the work that they cause. {@link io.bloomery.internal.write.WritePath} owns the order
 * of writes, and {@link io.bloomery.internal.write.Logs} the switch from one memtable and log to
 * the next. {@link io.bloomery.internal.write.Flusher} and {@link
 * io.bloomery.internal.write.Compactor} have tables written, when {@link
 * io.bloomery.internal.write.Background} starts them. {@link
 * io.bloomery.internal.write.Backpressure} keeps writers from outrunning them.
 *
 * <p>No sync happens under the write lock until the close. Locks are taken in the order flusher,
 * write lock, catalog; and main lane, side lane, catalog. No thread ever waits for work that has
 * not begun: it does that work itself, so a stall always ends.
 *
 * <p>Read next: {@code io.bloomery.internal.transaction}.
 */
@NullMarked
package io.bloomery.internal.write;

import org.jspecify.annotations.NullMarked;
