package io.bloomery.internal.diagnostics;

import java.lang.System.Logger.Level;
import java.util.function.Supplier;

/** The store's one {@link System.Logger}, named {@code io.bloomery}. */
public final class Diagnostics {
  private static final System.Logger LOGGER = System.getLogger("io.bloomery");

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
