/**
 * The order of writes, and the limits on them. {@link io.bloomery.internal.write.GroupCommit} puts
 * a batch into the log and the memtable. {@link io.bloomery.internal.write.WriteController} decides
 * whether it may go ahead, and {@link io.bloomery.internal.write.DiskReserve} says what the disk
 * has room for.
 *
 * <p>No sync happens under the write lock. A write is accepted only if it can be flushed. Nothing
 * here starts a flush or waits for one.
 *
 * <p>Read next: {@code io.bloomery.internal.schedule}.
 */
@NullMarked
package io.bloomery.internal.write;

import org.jspecify.annotations.NullMarked;
