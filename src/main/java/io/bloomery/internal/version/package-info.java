/**
 * What is true now: which memtables and tables make up the store, the last write that readers may
 * see, the open snapshots, and whether the store still takes calls.
 *
 * <p>A {@link io.bloomery.internal.version.View} is the memtables and a tree. A tree is sorted
 * runs, newest first, and a run is tables whose key ranges do not overlap. All three are immutable.
 * {@link io.bloomery.internal.version.VersionSet} replaces the view, so a reader needs no lock.
 *
 * <ul>
 *   <li>For any key, a newer run holds newer entries and range tombstones than an older run, and
 *       all its versions within a run are in one table. So a get may stop at the first of either
 *       that it can see.
 *   <li>A change of the tree is in the manifest before a reader sees it. The manifest is replaced
 *       whole, by a rename; {@code docs/manifest-format.md} specifies the bytes.
 *   <li>A file is durable before a manifest names it, and is deleted only after a durable manifest
 *       has stopped naming it.
 *   <li>Readers follow the clock, and merges only as far as {@link
 *       io.bloomery.internal.version.ExpiryClock} believes it.
 * </ul>
 *
 * <p>Read next: {@code io.bloomery.internal.metrics}.
 */
@NullMarked
package io.bloomery.internal.version;

import org.jspecify.annotations.NullMarked;
