/**
 * The command-line tool. It is not part of the library's jar, nor of its API.
 *
 * <p>Commands change stores only through the public API, and one that only reads never creates or
 * changes a store. All output passes through {@link io.bloomery.cli.text.Terminal}, so that no
 * stored byte acts as a control code.
 *
 * <p>Imports go one way. From the top: this package, {@code lesson}, {@code report}, then {@code
 * measure} and {@code shell}, then {@code data}, {@code admin} and {@code inspect}, then {@code
 * flags}, {@code input} and {@code scratch}, and last {@code text}.
 *
 * <p>Start at {@link io.bloomery.cli.Main}. The measurement of what filters save is in {@link
 * io.bloomery.cli.measure.Experiment}.
 */
@NullMarked
package io.bloomery.cli;

import org.jspecify.annotations.NullMarked;
