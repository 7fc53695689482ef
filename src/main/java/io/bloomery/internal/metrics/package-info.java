/**
 * Counting: what lookups, writes and merges have done. {@link io.bloomery.internal.metrics.Figure}
 * lists every number that {@code Store.stats()} shows, and {@link
 * io.bloomery.internal.metrics.Events} tells Flight Recorder of flushes, merges and stalls.
 *
 * <p>Nothing here changes an answer. Counting takes no lock, and a miss that every filter rejects
 * pays one atomic addition for it.
 *
 * <p>Read next: {@code io.bloomery.internal.budget}.
 */
@NullMarked
package io.bloomery.internal.metrics;

import org.jspecify.annotations.NullMarked;
