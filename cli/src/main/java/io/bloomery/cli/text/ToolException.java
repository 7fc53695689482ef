package io.bloomery.cli.text;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** A failure whose message is complete enough to be all that the user sees. */
public class ToolException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ToolException(String message) {
    super(message);
  }

  public ToolException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Returns "cannot {@code action}: reason". Some I/O errors give their reason only by type. */
  public static ToolException cannot(String action, IOException cause) {
    String reason = cause.getMessage();
    if (cause instanceof NoSuchFileException) {
      reason = "no such file or folder";
    } else if (cause instanceof AccessDeniedException) {
      reason = "permission denied";
    } else if (cause instanceof FileSystemException named && named.getReason() != null) {
      reason = named.getReason();
    }
    return new ToolException("cannot " + action + ": " + reason, cause);
  }
}
