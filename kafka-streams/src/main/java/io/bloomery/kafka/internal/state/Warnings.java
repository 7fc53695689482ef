package io.bloomery.kafka.internal.state;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The module's one logger. Kafka logs through SLF4J, so that is where operators look. */
public final class Warnings {
  private static final Logger LOG = LoggerFactory.getLogger("io.bloomery.kafka");

  private Warnings() {}

  public static void log(String message) {
    LOG.warn(message);
  }
}
