package io.bloomery.error;

import org.jspecify.annotations.Nullable;

/**
 * A codec cannot decode some bytes. The store is well: the bytes are as they were put, but not by
 * this codec. The call that met them has written nothing.
 */
public final class CodecException extends StoreException {
  private static final long serialVersionUID = 1;

  /** Creates an exception whose message says what is wrong with the bytes. */
  public CodecException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
