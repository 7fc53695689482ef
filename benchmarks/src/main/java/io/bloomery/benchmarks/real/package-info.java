/**
 * Real rows: text keys and JSON values, as applications store them, with each engine's own
 * compression. Every answer is checked. Start with {@link io.bloomery.benchmarks.real.RealRows}.
 */
@NullMarked
package io.bloomery.benchmarks.real;

import org.jspecify.annotations.NullMarked;
