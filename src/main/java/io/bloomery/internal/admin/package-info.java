/**
 * Work on a whole store: checkpoint, backup, verify and repair.
 *
 * <p>None of them changes the store that it reads. A new store appears complete or not at all, and
 * a backup is whole at every step of its update.
 *
 * <p>Read next: {@code io.bloomery.internal.engine}.
 */
@NullMarked
package io.bloomery.internal.admin;

import org.jspecify.annotations.NullMarked;
