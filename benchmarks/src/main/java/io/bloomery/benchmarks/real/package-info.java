/**
 * Real rows: text keys and JSON values, as applications store them, with each engine's own
 * compression. Every answer is checked. Start with {@link io.bloomery.benchmarks.real.RealRows}.
 * {@link io.bloomery.benchmarks.real.MapCosts} reads the same rows through typed maps.
 */
@NullMarked
package io.bloomery.benchmarks.real;

import org.jspecify.annotations.NullMarked;
