package io.bloomery.internal.disk;

import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.error.StoreLockedException;
import java.nio.file.Path;
import java.util.List;

/**
 * A file system, reduced to what a store needs. Safe for many threads. Every failure is a {@link
 * StoreException} that names the file and the cause. A rename, a delete or an open may throw {@link
 * FileBusyException}.
 */
public interface Disk {
  /**
   * Opens a file that no longer changes, or a log as far as it has been written.
   *
   * @throws CorruptionException if it is missing
   */
  ReadableFile open(Path file);

  /** Creates an empty file, or empties an existing one. */
  WritableFile create(Path file);

  /** Opens an existing file for writing at its end. */
  WritableFile append(Path file);

  /** Renames a file or directory in one step, and replaces a file that has the new name. */
  void rename(Path from, Path to);

  /** Gives a file a second name. Returns false if the file system cannot do that here. */
  boolean link(Path existing, Path link);

  /** Returns whether a file is known to have a hard link elsewhere. */
  default boolean hasOtherNames(Path file) {
    return false;
  }

  /** Returns whether two names have one owner. A link is judged by itself, not by its target. */
  default boolean isOwnedLike(Path path, Path other) {
    return true;
  }

  /**
   * Returns the disk on which to make {@code copy}, so that it lets nobody read who may not read
   * the store in {@code source}. A disk that has no permissions returns itself.
   */
  default Disk forCopy(Path source, Path copy) {
    return this;
  }

  /** Creates a folder for temporary files, which only its owner may enter. */
  StoreFolder createTemporary(String prefix);

  /** Deletes a file or an empty directory, if it exists. */
  void delete(Path path);

  /** Creates a directory whose parent exists, unless it exists itself. */
  void createDirectory(Path directory);

  /**
   * Makes the creates, renames and deletes in a directory durable. Returns false if it cannot be
   * synced.
   */
  boolean syncDirectory(Path directory);

  /**
   * Returns how many bytes may still be written in a directory, or {@link Long#MAX_VALUE} if
   * unknown.
   */
  long freeBytes(Path directory);

  /** Returns something that is equal for all directories whose free bytes are the same bytes. */
  default Object volumeOf(Path directory) {
    return this;
  }

  boolean exists(Path path);

  boolean isDirectory(Path path);

  /** Returns the names in a directory, sorted. */
  List<String> list(Path directory);

  /**
   * Locks a file against this process and all others. An exclusive lock creates the file; a shared
   * lock writes nothing.
   *
   * @throws StoreLockedException if the lock is held, unless by another process and both are shared
   */
  Lock lock(Path file, boolean shared);

  /** A held lock. */
  interface Lock {
    /**
     * Makes sure that the folder and the lock file are still the ones that were locked. A disk on
     * which neither can be taken away has nothing to check.
     *
     * @throws FolderLostException if they are not, and from then on
     * @throws IllegalStateException after the release, as for a checkpoint that races a close
     */
    default void check() {}

    /**
     * As {@link #check}, and takes an exclusive lock again in case this process has dropped it
     * unawares.
     */
    default void renew() {
      check();
    }

    /** Gives the lock up. To be called once. */
    void release();
  }
}
