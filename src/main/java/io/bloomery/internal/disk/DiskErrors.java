package io.bloomery.internal.disk;

import io.bloomery.error.StoreException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Words the failures of the file system for users. */
public final class DiskErrors {
  private DiskErrors() {}

  public static StoreException cannot(String action, Path path, IOException cause) {
    return new StoreException("cannot " + action + " " + path + ": " + reason(cause), cause);
  }

  /**
   * As {@link #cannot}, for a call that Windows refuses while another program has the file open.
   * The JDK reports that as a denied access, or as an error of no particular type.
   */
  public static StoreException cannotOrBusy(String action, Path path, IOException cause) {
    StoreException failure = cannot(action, path, cause);
    boolean mayBeHeld =
        cause instanceof AccessDeniedException || cause.getClass() == FileSystemException.class;
    return FileSystemNeeds.IS_WINDOWS && mayBeHeld
        ? new FileBusyException(failure.getMessage() + "; another program may have it open", cause)
        : failure;
  }

  /** Some of the JDK's exceptions carry the reason only in their type. */
  private static String reason(IOException cause) {
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    } else if (cause instanceof NoSuchFileException) {
      return "no such file or folder";
    } else if (cause instanceof java.nio.file.NotDirectoryException) {
      return "it is not a folder";
    }
    String reason = cause instanceof FileSystemException e ? e.getReason() : cause.getMessage();
    return reason != null ? reason : cause.getClass().getSimpleName();
  }
}
