package io.bloomery.internal.disk;

import io.bloomery.error.StoreException;

/**
 * The folder under the store's name, or the lock on it, is no longer the store's own. Nothing there
 * was touched. Unlike other failures of the disk, this one never passes.
 */
public final class FolderLostException extends StoreException {
  private static final long serialVersionUID = 1;

  public FolderLostException(String message) {
    super(message);
  }
}
