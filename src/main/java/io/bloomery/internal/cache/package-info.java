/**
 * The block cache. It holds only blocks whose checksums have been verified, and a hit takes no
 * lock.
 *
 * <p>Read next: {@code io.bloomery.internal.table}.
 */
@NullMarked
package io.bloomery.internal.cache;

import org.jspecify.annotations.NullMarked;
