/**
 * The key hash, and the filters that tables carry. A filter answers "certainly not here" or
 * "maybe": it never rejects a hash that it was built from. Filters see hashes, never keys, so a get
 * hashes its key once for all of them.
 *
 * <p>Start with {@link io.bloomery.internal.filter.BlockedBloom}. Read next: {@code
 * io.bloomery.internal.range}.
 */
@NullMarked
package io.bloomery.internal.filter;

import org.jspecify.annotations.NullMarked;
