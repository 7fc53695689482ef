/**
 * The writing yardstick: loads, and writes that follow reads. Each engine has its default options,
 * and its clock runs until its store is at rest.
 *
 * <p>Every answer is checked, and a wrong one throws {@link java.lang.IllegalStateException}.
 *
 * <p>Read next: {@link io.bloomery.benchmarks.writing.Use}.
 */
@NullMarked
package io.bloomery.benchmarks.writing;

import org.jspecify.annotations.NullMarked;
