package io.bloomery.internal.disk;

import io.bloomery.error.StoreException;
import io.bloomery.options.ReadMode;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/** What a store needs of a file system other than the machine's own, and the words to refuse it. */
public final class FileSystemNeeds {
  public static final boolean IS_WINDOWS = File.separatorChar == '\\';

  private FileSystemNeeds() {}

  public static boolean isDefault(Path path) {
    return path.getFileSystem().equals(FileSystems.getDefault());
  }

  public static void checkReadable(Path path, ReadMode mode) {
    if (mode != ReadMode.POSITIONAL && !isDefault(path)) {
      throw refusal(path, "has no ReadMode." + mode + "; use ReadMode.POSITIONAL", null);
    }
  }

  /**
   * A writer must know that a name still leads to its own file. Archives and object stores have no
   * keys to tell it, and they keep a file's bytes back until it is closed.
   */
  public static void checkWritable(Path path) throws IOException {
    if (isDefault(path)) {
      return;
    }
    Path existing = path.toAbsolutePath();
    while (existing.getParent() != null && !Files.exists(existing)) {
      existing = existing.getParent();
    }
    if (Files.readAttributes(existing, BasicFileAttributes.class).fileKey() == null) {
      throw refusal(path, "cannot hold a store: it has no keys that tell files apart", null);
    }
  }

  public static StoreException lacks(
      String feature, Path path, UnsupportedOperationException cause) {
    return refusal(path, "cannot hold a store: it has no " + feature, cause);
  }

  private static StoreException refusal(Path path, String problem, @Nullable Throwable cause) {
    String scheme = path.getFileSystem().provider().getScheme();
    return new StoreException("the " + scheme + " file system of " + path + " " + problem, cause);
  }
}
