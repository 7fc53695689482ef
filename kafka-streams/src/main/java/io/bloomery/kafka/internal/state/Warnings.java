package io.bloomery.kafka.internal.state;

/** The module's one logger. */
public final class Warnings {
  private static final System.Logger LOG = System.getLogger("io.bloomery.kafka");

  private Warnings() {}

  public static void log(String message) {
    LOG.log(System.Logger.Level.WARNING, message);
  }
}
