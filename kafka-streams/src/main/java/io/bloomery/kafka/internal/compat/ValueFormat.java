package io.bloomery.kafka.internal.compat;

/** What Kafka has encoded into each value. The names are stored. */
public enum ValueFormat {
  PLAIN,
  TIMESTAMPED,
  HEADERS
}
