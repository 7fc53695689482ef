package io.bloomery.kafka.internal.store;

/** When a window or session store's results are emitted, which decides the order of its rows. */
public enum Emission {
  /** Rows are stored once, and come by segment and key. */
  ON_UPDATE,
  /** Rows are also stored by time, and those of several keys come in that order. */
  ON_CLOSE,
  /** The same, but a range of keys comes by segment and key. Kafka calls that order its index. */
  ON_CLOSE_INDEXED
}
