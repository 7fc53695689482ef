/**
 * The only code that touches files. Everything above it goes through {@link
 * io.bloomery.internal.disk.Disk}, so a test can put a disk in its place that fails, fills up or
 * loses power.
 *
 * <p>Nothing is durable until it is synced: a file's bytes by syncing the file, and its name by
 * syncing its directory. An interrupt fails no call here, and the thread's flag stays set.
 *
 * <p>A name is not a file: the folder may be moved or its lock file deleted under an open store.
 * {@code ProcessLock} keeps other writers out, and {@code HeldDisk} stops a store that has lost its
 * lock all the same.
 *
 * <p>Read next: {@code io.bloomery.internal.log}.
 */
@NullMarked
package io.bloomery.internal.disk;

import org.jspecify.annotations.NullMarked;
