package io.bloomery.internal.disk;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;

/** Asks how much may still be written. Some file systems, as of cloud storage, report no size. */
public final class FreeSpace {
  private static final long UNKNOWN = Long.MAX_VALUE;

  private FreeSpace() {}

  /** Returns the usable bytes in a directory, or {@link Long#MAX_VALUE} if unknown. */
  public static long in(Path directory) {
    if (FileSystemNeeds.isDefault(directory)) {
      // One system call, where finding the FileStore would parse the table of mounts.
      File file = directory.toFile();
      long usable = file.getUsableSpace();
      return usable > 0 || file.getTotalSpace() > 0 ? usable : UNKNOWN;
    }
    try {
      FileStore store = Files.getFileStore(directory);
      return store.getTotalSpace() > 0 ? store.getUsableSpace() : UNKNOWN;
    } catch (IOException | UnsupportedOperationException e) {
      return UNKNOWN;
    }
  }
}
