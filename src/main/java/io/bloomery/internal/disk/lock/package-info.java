/**
 * The lock on a store's folder. A name is not a file: the folder may be moved, or its lock file
 * deleted, under an open store. {@link io.bloomery.internal.disk.lock.ProcessLock} keeps other
 * writers out, and {@link io.bloomery.internal.disk.lock.LockCheckingDisk} stops a store that has
 * lost its lock all the same.
 *
 * <p>Read next: {@code io.bloomery.internal.disk.local}.
 */
@NullMarked
package io.bloomery.internal.disk.lock;

import org.jspecify.annotations.NullMarked;
