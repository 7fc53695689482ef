/**
 * What applications do to a store over its life: they delete, queue, rewrite and let rows expire.
 * Each engine runs at its own default options, on a new store for each use.
 *
 * <p>Every answer is checked, and a wrong one throws {@link java.lang.IllegalStateException}. A
 * target is only shown beside its figure: missing it fails nothing.
 *
 * <p>Read next: {@link io.bloomery.benchmarks.lived.Use}, then {@code MassDelete} for an example.
 */
@NullMarked
package io.bloomery.benchmarks.lived;

import org.jspecify.annotations.NullMarked;
