/**
 * Filter memory that follows the misses: how many columns of each Ribbon filter are in memory, and
 * which tables have a range filter.
 *
 * <p>Filters shrink before others grow, so those that readers see stay within the budget. A filter
 * of any size holds every key of its table, so the budget changes how many blocks are read and
 * never an answer.
 *
 * <p>Read next: {@code io.bloomery.internal.read}.
 */
@NullMarked
package io.bloomery.internal.budget;

import org.jspecify.annotations.NullMarked;
