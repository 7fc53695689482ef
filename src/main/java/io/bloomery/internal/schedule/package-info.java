/**
 * When work is done, and on which thread. {@link io.bloomery.internal.schedule.Scheduler} starts
 * the jobs of {@link io.bloomery.internal.schedule.Flusher} and {@link
 * io.bloomery.internal.schedule.Compactor}. {@link io.bloomery.internal.schedule.Admission} holds a
 * writer back until they have made room for it.
 *
 * <p>No thread waits for work that has not begun. It does that work itself, so a stall always ends.
 *
 * <h2>The order of locks</h2>
 *
 * <ol>
 *   <li>The turn to close, in {@code Engine}.
 *   <li>A job's slot, in {@code JobSlots}.
 *   <li>The room for shrinking, in {@code DiskAccount}.
 *   <li>The write lock in {@code GroupCommit}, or the manifest lock in {@code VersionSet}. Never
 *       both.
 * </ol>
 *
 * <p>Every other lock is the monitor of one object, whose holder takes none of these.
 *
 * <p>Read next: {@code io.bloomery.internal.transaction}.
 */
@NullMarked
package io.bloomery.internal.schedule;

import org.jspecify.annotations.NullMarked;
