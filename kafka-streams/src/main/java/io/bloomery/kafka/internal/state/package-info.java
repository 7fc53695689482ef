/**
 * A store's life in its task: opening, committing, and what is kept after a crash.
 *
 * <p>Rows and changelog offsets share one store and so one log, in which no write outlives an
 * earlier one. An offset is therefore never durable ahead of its rows. Read {@link
 * io.bloomery.kafka.internal.state.TaskState} first.
 */
@NullMarked
package io.bloomery.kafka.internal.state;

import org.jspecify.annotations.NullMarked;
