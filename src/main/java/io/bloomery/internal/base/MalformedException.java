package io.bloomery.internal.base;

import io.bloomery.error.CorruptionException;
import java.nio.file.Path;

/**
 * Bytes do not follow their format. Whoever knows which file they came from catches this and calls
 * {@link #at}.
 */
public final class MalformedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MalformedException(String problem) {
    super(problem);
  }

  /** Throws unless {@code condition} holds. */
  public static void require(boolean condition, String problem) {
    if (!condition) {
      throw new MalformedException(problem);
    }
  }

  /** Returns the error for users, which says where the bytes are. */
  public CorruptionException at(Path file, long offset) {
    return new CorruptionException(file, offset, String.valueOf(getMessage()));
  }
}
