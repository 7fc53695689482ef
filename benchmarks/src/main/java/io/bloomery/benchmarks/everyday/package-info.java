/**
 * The everyday yardstick: each store at its own defaults, with far more data than cache. The stores
 * take turns in one JVM, and a wrong answer throws {@link java.lang.IllegalStateException}.
 *
 * <p>Read next: {@link io.bloomery.benchmarks.everyday.Everyday}.
 */
@NullMarked
package io.bloomery.benchmarks.everyday;

import org.jspecify.annotations.NullMarked;
