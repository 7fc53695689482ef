/**
 * Users' files, as streams of rows in bounded memory, under one rule: a row is given as the file
 * says it, or not at all.
 *
 * <ul>
 *   <li>A file that can be read in two ways gets a {@link io.bloomery.cli.input.Refusal}, which
 *       names a flag for each.
 *   <li>A row that would be lost or changed is a {@code BadRow}, which ends the stream or is set
 *       aside.
 *   <li>A warning is only about text that is given exactly as it was typed.
 * </ul>
 *
 * <p>Start at {@link io.bloomery.cli.input.InputFlags}, and then read {@link
 * io.bloomery.cli.input.RowSource}.
 */
@NullMarked
package io.bloomery.cli.input;

import org.jspecify.annotations.NullMarked;
