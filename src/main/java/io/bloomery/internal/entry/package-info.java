/**
 * Entries, and cursors over them. An entry is one version of one key: a value or a deletion, with
 * the sequence number of the write that made it. It has the same bytes in the log, in a memtable
 * and in a table, except that a table may leave out the start of its key.
 *
 * <p>Entries are ordered by key, and the versions of a key newest first. Range deletions are kept
 * apart from them, as {@link io.bloomery.internal.entry.RangeTombstone}s.
 *
 * <p>Read next: {@code io.bloomery.internal.disk}.
 */
@NullMarked
package io.bloomery.internal.entry;

import org.jspecify.annotations.NullMarked;
