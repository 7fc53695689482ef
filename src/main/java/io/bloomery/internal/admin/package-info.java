/**
 * Work on a whole store: checkpoint, verify and repair.
 *
 * <p>None of them changes the store that it reads. A new store appears complete or not at all.
 *
 * <p>Read next: {@code io.bloomery.internal.engine}.
 */
@NullMarked
package io.bloomery.internal.admin;

import org.jspecify.annotations.NullMarked;
