/**
 * The memtable: the newest entries, sorted in memory until there are enough to write a table.
 *
 * <p>One thread adds while any number read, without locks. Entries are only ever added, and memory
 * is never reused, so a reader may keep whatever it has found.
 *
 * <p>Read next: {@code io.bloomery.internal.cache}.
 */
@NullMarked
package io.bloomery.internal.memtable;

import org.jspecify.annotations.NullMarked;
