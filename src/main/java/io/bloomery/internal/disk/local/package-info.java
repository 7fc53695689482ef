/**
 * Real files. {@link io.bloomery.internal.disk.local.LocalDisk} opens them, with one class for each
 * way to read or write. An interrupt closes a Java channel, so a channel is opened again and the
 * call repeated.
 *
 * <p>Read next: {@code io.bloomery.internal.log}.
 */
@NullMarked
package io.bloomery.internal.disk.local;

import org.jspecify.annotations.NullMarked;
