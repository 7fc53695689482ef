package io.bloomery.internal.compression;

import io.bloomery.internal.base.Bytes;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Bytes from which packed values may repeat. Immutable.
 *
 * <p>Most tables of a store have the same dictionary. They share one object, which then stays in
 * the processor's cache.
 */
public final class Dictionary {
  public static final int MAX_BYTES = 32 << 10;

  /** A longer value has enough to repeat within itself, and uses neither dictionary nor key. */
  public static final int MAX_VALUE_BYTES = 16 << 10;

  private static final Map<Dictionary, WeakReference<Dictionary>> IN_USE = new WeakHashMap<>();

  public static final Dictionary NONE = of(Bytes.EMPTY);

  private final byte[] bytes;

  private Dictionary(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Takes over {@code bytes}, of which there may be up to {@link #MAX_BYTES}. */
  public static Dictionary of(byte[] bytes) {
    Dictionary made = new Dictionary(bytes);
    synchronized (IN_USE) {
      Dictionary known = IN_USE.computeIfAbsent(made, WeakReference::new).get();
      return known == null ? made : known;
    }
  }

  /** Returns the bytes, which the caller must not change. */
  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return bytes.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Dictionary that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Bytes.checksum(bytes, 0, bytes.length);
  }
}
