package io.bloomery.error;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file of the store is damaged or missing. Nothing was changed, and no answer was made up from
 * the damaged bytes.
 */
public final class CorruptionException extends StoreException {
  private static final long serialVersionUID = 1;

  // A Path cannot be serialized, and exceptions must be. A copy keeps only the name.
  private final transient @Nullable Path path;
  private final String file;
  private final long offset;

  /** Creates an exception for a {@code problem} found at {@code offset} in {@code file}. */
  public CorruptionException(Path file, long offset, String problem) {
    super(file + " is damaged at offset " + offset + ": " + problem);
    this.path = file;
    this.file = file.toString();
    this.offset = offset;
  }

  /** Returns the damaged or missing file. */
  public Path file() {
    return path != null ? path : Path.of(file);
  }

  /** Returns where the damaged block or record starts, or 0 if the whole file is at fault. */
  public long offset() {
    return offset;
  }
}
