package io.bloomery.internal.entry;

/** A cursor over a key range that can jump, in either direction. */
public interface SeekableCursor extends EntryCursor {
  /**
   * Goes on as if the near end of the range were {@code bound}, which must not widen the range. A
   * forward cursor then gives the keys from it on, and a backward cursor those before it.
   */
  void seek(byte[] bound);
}
