/**
 * The commands behind {@code benchmarks/run}. Results go to standard output and progress to
 * standard error.
 *
 * <p>Read next: {@code io.bloomery.benchmarks.sections}.
 */
@NullMarked
package io.bloomery.benchmarks;

import org.jspecify.annotations.NullMarked;
