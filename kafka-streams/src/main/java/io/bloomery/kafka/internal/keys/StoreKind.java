package io.bloomery.kafka.internal.keys;

/** Kafka's four kinds of store. */
public enum StoreKind {
  KEY_VALUES(0),
  VERSIONS(0),
  WINDOWS(Integer.BYTES),
  SESSIONS(Long.BYTES);

  private final int tailBytes;

  StoreKind(int tailBytes) {
    this.tailBytes = tailBytes;
  }

  /** Returns the length of the tail of each {@link TimedKey} in such a store. */
  public int tailBytes() {
    return tailBytes;
  }
}
