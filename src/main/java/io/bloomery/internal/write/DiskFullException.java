package io.bloomery.internal.write;

import io.bloomery.error.StoreException;

/**
 * A write or a merge was not done, because it would have used the room that the stores keep free.
 */
public final class DiskFullException extends StoreException {
  private static final long serialVersionUID = 1;

  DiskFullException(String message) {
    super(message);
  }
}
