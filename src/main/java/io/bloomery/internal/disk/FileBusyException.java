package io.bloomery.internal.disk;

import io.bloomery.error.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * Windows refused a call, and changed nothing. Usually another program has the file open for a
 * moment, as a virus scanner or an indexer does with every new file.
 */
public final class FileBusyException extends StoreException {
  private static final long serialVersionUID = 1;

  public FileBusyException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
