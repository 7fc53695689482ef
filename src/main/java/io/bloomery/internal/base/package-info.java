/**
 * What every other package uses: numbers and keys in byte arrays, checks of arguments, the logger,
 * and waits that an interrupt does not end. Stored numbers are little-endian, and keys are ordered
 * as unsigned bytes. Nothing here knows about files or entries.
 *
 * <p>Read next: {@code io.bloomery.internal.filter}.
 */
@NullMarked
package io.bloomery.internal.base;

import org.jspecify.annotations.NullMarked;
