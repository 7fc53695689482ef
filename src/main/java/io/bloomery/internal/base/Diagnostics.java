package io.bloomery.internal.base;

import java.lang.System.Logger.Level;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/**
 * The store's one {@link System.Logger}, named {@code io.bloomery}. A host with logging of its own,
 * such as Kafka Streams, can provide a logger of that name as a service.
 */
public final class Diagnostics {
  private static final String NAME = "io.bloomery";
  private static final System.Logger LOGGER =
      ServiceLoader.load(System.Logger.class, Diagnostics.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .filter(provided -> provided.getName().equals(NAME))
          .findFirst()
          .orElseGet(() -> System.getLogger(NAME));

  private Diagnostics() {}

  /** Reports routine work, which is not shown by default. */
  public static void debug(Supplier<String> message) {
    LOGGER.log(Level.DEBUG, message);
  }

  /** Reports a failure that harms nothing. */
  public static void debug(String message, Throwable cause) {
    LOGGER.log(Level.DEBUG, message, cause);
  }

  /** Reports something that an operator should look into. */
  public static void warn(String message) {
    LOGGER.log(Level.WARNING, message);
  }

  /** Reports a failure that no caller is there to receive. */
  public static void warn(String message, Throwable cause) {
    LOGGER.log(Level.WARNING, message, cause);
  }
}
