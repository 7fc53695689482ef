package io.bloomery.internal.disk;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * Which file or folder a name leads to. It is the same under all names, and a copy has another.
 * Once a deleted file is no longer open anywhere, a new one may be given its key.
 *
 * @param key on Unix the device and the inode; on Windows, where Java has no key, the real path
 */
record FileId(FileSystem fileSystem, Object key) {
  static FileId of(Path path) throws IOException {
    return of(path, Files.readAttributes(path, BasicFileAttributes.class));
  }

  static FileId of(Path path, BasicFileAttributes attributes) throws IOException {
    Object key = attributes.fileKey();
    return new FileId(path.getFileSystem(), key != null ? key : path.toRealPath());
  }

  /** Returns whether {@code path} leads to this file now. It needs no descriptor. */
  boolean isAt(Path path) throws IOException {
    try {
      return equals(of(path));
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  // Written out, since linking a record's own methods would add to every program's start-up time.
  @Override
  public boolean equals(Object other) {
    return other instanceof FileId id && fileSystem.equals(id.fileSystem) && key.equals(id.key);
  }

  @Override
  public int hashCode() {
    return key.hashCode();
  }
}
