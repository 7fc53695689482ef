/**
 * Reads: the get, the batch of gets, the scan and the explanation. Start with {@link
 * io.bloomery.internal.read.Lookup}, the one place that says in which order a key is looked for.
 *
 * <p>Every read answers from one view and one moment. A miss that every filter rejects takes no
 * lock, retains nothing and allocates nothing. A read adds to counters, and starts no work.
 *
 * <p>Read next: {@code io.bloomery.internal.compaction}.
 */
@NullMarked
package io.bloomery.internal.read;

import org.jspecify.annotations.NullMarked;
