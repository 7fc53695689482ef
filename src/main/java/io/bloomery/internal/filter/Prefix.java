package io.bloomery.internal.filter;

/**
 * The start that all keys of a scan have. Its tables nearly always share one {@link PrefixRule}, so
 * it is hashed once for them all. For one thread.
 */
public final class Prefix {
  private final byte[] bytes;
  private PrefixRule rule = PrefixRule.NONE;
  private int length;
  private long hash;

  public Prefix(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Returns how much of the prefix a filter with this rule holds, if a key has it. */
  public int lengthUnder(PrefixRule asked) {
    follow(asked);
    return length;
  }

  /** Returns the hash of that part. */
  public long hashUnder(PrefixRule asked) {
    follow(asked);
    return hash;
  }

  private void follow(PrefixRule asked) {
    if (!asked.equals(rule)) {
      rule = asked;
      length = asked.longestIn(bytes);
      hash = KeyHash.ofPrefix(bytes, 0, length);
    }
  }
}
