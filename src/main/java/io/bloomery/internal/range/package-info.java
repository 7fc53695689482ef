/**
 * A filter that can prove that a table has no key in a range. It is built from the keys alone, and
 * lives only in memory.
 *
 * <p>It never rejects a range that holds one of its keys. All that it learns from the keys, and
 * every guess that it makes about them, only changes how many empty ranges pass.
 *
 * <p>Start with {@link io.bloomery.internal.range.RangeFilter}. Read next: {@code
 * io.bloomery.internal.entry}.
 */
@NullMarked
package io.bloomery.internal.range;

import org.jspecify.annotations.NullMarked;
