package io.bloomery.kafka.internal.store;

/** How a window or session store is asked for all keys in a span of time. */
public enum Emission {
  /** Seldom, by queries. Rows are stored once, by segment and key. */
  ON_UPDATE,

  /** Whenever windows close. Rows are also stored by time, and are returned in that order. */
  ON_CLOSE,

  /** The same under Kafka's cache, which needs them by segment and key all the same. */
  ON_CLOSE_CACHED
}
