/**
 * Packs one value at a time, so that a hit unpacks its own value and no other. A short value has
 * little to repeat within itself, so it also repeats from its key, and from a dictionary of the
 * strings that many values have in common. The packed bytes are in LZ4's block format.
 *
 * <p>A value can be unpacked wherever its key and its dictionary are, so a merge can copy it as it
 * is. Unpacking trusts nothing, and takes time in proportion to the value's stated length.
 *
 * <p>The codec is our own because lz4-java has no preset dictionaries, and is an automatic module,
 * which {@code jlink} refuses. The tests check both directions against lz4-java.
 *
 * <p>Start with {@link io.bloomery.internal.compression.Lz4Decoder}, which shows the format. Read
 * next: {@code io.bloomery.internal.entry}.
 */
@NullMarked
package io.bloomery.internal.compression;

import org.jspecify.annotations.NullMarked;
