/**
 * Users' files, as streams of rows in bounded memory. A row is stored as typed or not at all: what
 * is unclear stops the stream, with a message that names the line, the cause and the flag to mend
 * it. What can be stored, but was hardly meant so, gets a warning.
 *
 * <p>Start at {@link io.bloomery.cli.input.InputFlags}, and then read {@link
 * io.bloomery.cli.input.RowSource}.
 */
@NullMarked
package io.bloomery.cli.input;

import org.jspecify.annotations.NullMarked;
