/**
 * What applications do to a store over its life: they delete, queue and let rows expire. Each
 * engine runs at its own default options, on a new store for each use. The engines run one after
 * the other in one JVM, so each figure is a single sample. Space is all files in the folder, logs
 * included.
 *
 * <p>Every answer is checked, and a wrong one throws {@link java.lang.IllegalStateException}.
 *
 * <p>Read next: {@link io.bloomery.benchmarks.lived.Use}, then {@code MassDelete} for an example.
 */
@NullMarked
package io.bloomery.benchmarks.lived;

import org.jspecify.annotations.NullMarked;
