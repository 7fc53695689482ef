/**
 * What a store needs of a file system. Everything above goes through {@link
 * io.bloomery.internal.disk.Disk}, so a test can put a disk in its place that fails, fills up or
 * loses power. Only this package and the two inside it touch files.
 *
 * <p>Nothing is durable until it is synced: a file's bytes by syncing the file, and its name by
 * syncing its directory. An interrupt fails no call here, and the thread's flag stays set.
 *
 * <p>Read next: {@code io.bloomery.internal.log}.
 */
@NullMarked
package io.bloomery.internal.disk;

import org.jspecify.annotations.NullMarked;
