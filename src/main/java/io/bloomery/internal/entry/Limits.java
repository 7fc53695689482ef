package io.bloomery.internal.entry;

/** The largest things that a store accepts. Readers reject stored lengths beyond them. */
public final class Limits {
  public static final int MAX_KEY_BYTES = 64 << 10;

  /** A range may end just past the longest key, and a table may start there. */
  public static final int MAX_BOUND_BYTES = MAX_KEY_BYTES + 1;

  public static final int MAX_VALUE_BYTES = 64 << 20;

  /** The keys and values of one batch, added up. */
  public static final int MAX_BATCH_BYTES = 256 << 20;

  /** Bounds the lengths and sequence numbers of a batch, which its byte limit leaves out. */
  public static final int MAX_BATCH_WRITES = 10_000_000;

  /** The keys and the bounds of ranges that one transaction has read, added up. */
  public static final int MAX_READ_BYTES = 64 << 20;

  /** The most that an entry takes beyond its key and value: two lengths, a tag and an expiry. */
  public static final int MAX_ENTRY_OVERHEAD = 3 + 4 + 9 + 8;

  private Limits() {}
}
