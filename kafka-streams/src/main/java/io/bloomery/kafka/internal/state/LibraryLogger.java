package io.bloomery.kafka.internal.state;

import java.text.MessageFormat;
import java.util.ResourceBundle;
import java.util.logging.Level;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the messages of Bloomery itself to SLF4J too. It finds this class as a service. */
public final class LibraryLogger implements System.Logger {
  private static final Logger LOG = LoggerFactory.getLogger("io.bloomery");

  @Override
  public String getName() {
    return LOG.getName();
  }

  @Override
  public boolean isLoggable(Level level) {
    return isWarning(level) ? LOG.isWarnEnabled() : LOG.isDebugEnabled();
  }

  /** The library logs warnings, and everything else for debugging. */
  private static boolean isWarning(Level level) {
    return level.getSeverity() >= Level.WARNING.getSeverity();
  }

  @Override
  public void log(
      Level level, @Nullable ResourceBundle bundle, String message, @Nullable Throwable cause) {
    if (isWarning(level)) {
      LOG.warn(message, cause);
    } else {
      LOG.debug(message, cause);
    }
  }

  @Override
  public void log(
      Level level, @Nullable ResourceBundle bundle, String format, Object @Nullable ... values) {
    String message = values == null ? format : MessageFormat.format(format, values);
    log(level, bundle, message, (Throwable) null);
  }
}
