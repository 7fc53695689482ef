package io.bloomery.rig;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Seeded keys that are hard to tell apart. Each is the start of one stem with a short tail, so keys
 * repeat, are prefixes of each other, and often tie in their first 8 or 16 bytes.
 */
public final class CloseKeys {
  /** Zero looks like padding, and the others lie on both sides of the sign bit and the last bit. */
  private static final byte[] ALPHABET = Fixtures.hex("00017f80feff");

  private final SplittableRandom random;
  private final byte[] stem = new byte[24];

  public CloseKeys(SplittableRandom random) {
    this.random = random;
    fillFrom(0, stem);
  }

  public byte[] next() {
    return sharing(0);
  }

  /** Returns a key that starts with at least {@code length} bytes of the stem, which has 24. */
  public byte[] sharing(int length) {
    int kept = random.nextInt(length, stem.length + 1);
    byte[] key = Arrays.copyOf(stem, kept + random.nextInt(3));
    fillFrom(kept, key);
    return key;
  }

  private void fillFrom(int start, byte[] bytes) {
    for (int i = start; i < bytes.length; i++) {
      bytes[i] = ALPHABET[random.nextInt(ALPHABET.length)];
    }
  }
}
