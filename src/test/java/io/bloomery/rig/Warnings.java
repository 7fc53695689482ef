package io.bloomery.rig;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Collects what stores log at a level or above, with its cause, and keeps it off the console. */
public final class Warnings implements AutoCloseable {
  private final Logger logger = Logger.getLogger("io.bloomery");
  private final Level levelBefore = logger.getLevel();
  private final List<String> texts = new CopyOnWriteArrayList<>();

  public Warnings() {
    this(Level.WARNING);
  }

  public Warnings(Level level) {
    logger.setLevel(level);
    logger.setFilter(record -> !texts.add(record.getMessage() + ": " + record.getThrown()));
  }

  public List<String> texts() {
    return texts;
  }

  @Override
  public void close() {
    logger.setLevel(levelBefore);
    logger.setFilter(null);
  }
}
