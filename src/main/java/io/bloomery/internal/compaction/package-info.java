/**
 * Compaction: merging runs, so that a get has few to ask and dead entries give their space back.
 *
 * <p>The two decisions are pure functions. {@link io.bloomery.internal.compaction.Planner} says
 * what to merge, and {@link io.bloomery.internal.compaction.PruningCursor} what to drop. Neither
 * ever changes what a reader or a snapshot sees.
 *
 * <p>Read next: {@code io.bloomery.internal.metrics}.
 */
@NullMarked
package io.bloomery.internal.compaction;

import org.jspecify.annotations.NullMarked;
