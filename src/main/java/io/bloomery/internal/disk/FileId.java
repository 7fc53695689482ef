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
public record FileId(FileSystem fileSystem, Object key) {
  /** The system call, apart from the rules that rest on it. */
  public interface Source {
    FileId of(Path path) throws IOException;
  }

  public static FileId of(Path path) throws IOException {
    Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    return new FileId(path.getFileSystem(), key != null ? key : path.toRealPath());
  }

  /** Returns whether {@code path} leads to this file now. It needs no descriptor. */
  public boolean isAt(Path path) throws IOException {
    return isAt(path, FileId::of);
  }

  public boolean isAt(Path path, Source ids) throws IOException {
    try {
      return equals(ids.of(path));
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
