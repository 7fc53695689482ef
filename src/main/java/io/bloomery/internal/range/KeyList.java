package io.bloomery.internal.range;

import io.bloomery.internal.base.Bytes;
import java.util.List;

/** Different keys in order, and how many bytes each shares with the one before. Immutable. */
final class KeyList {
  private final byte[][] keys;
  private final int[] shared;

  KeyList(List<byte[]> sorted) {
    keys = sorted.toArray(byte[][]::new);
    shared = new int[keys.length];
    for (int i = 1; i < keys.length; i++) {
      shared[i] = Bytes.sharedLength(keys[i - 1], keys[i]);
    }
  }

  int size() {
    return keys.length;
  }

  byte[] get(int index) {
    return keys[index];
  }

  int shared(int index) {
    return shared[index];
  }
}
