/**
 * The shape of the store at one moment. A view is the memtables and a tree; a tree is sorted runs,
 * newest first; a run is tables whose key ranges do not overlap. All of them are immutable: a
 * change makes a new view, and readers of the old one are not disturbed.
 *
 * <p>For any key, a newer run holds newer entries and range deletions than an older run, and all
 * its versions within a run are in one table. So a get may stop at the first of either that it can
 * see.
 *
 * <p>Read next: {@code io.bloomery.internal.manifest}.
 */
@NullMarked
package io.bloomery.internal.tree;

import org.jspecify.annotations.NullMarked;
