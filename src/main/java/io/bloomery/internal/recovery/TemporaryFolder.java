package io.bloomery.internal.recovery;

import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.StoreFolder;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A private place for the tables of a read-only open, which may not write in the store's folder.
 */
public final class TemporaryFolder {
  private static final String PREFIX = "bloomery-log-";

  private @Nullable UnfinishedFolder made;
  private Disk.@Nullable Lock lock;

  /** Makes the folder, and deletes those that killed processes have left. */
  StoreFolder create(Disk storeDisk) {
    made = new UnfinishedFolder(storeDisk.createTemporary(PREFIX));
    lock = made.claim();
    made.deleteAbandoned(Pattern.compile(PREFIX + "[0-9]+"));
    return made.folder();
  }

  /** Deletes the folder, if it was ever made. */
  public void delete() {
    if (lock != null) {
      lock.release();
    }
    if (made != null) {
      try {
        made.empty();
        made.folder().delete(made.folder().path());
      } catch (StoreException e) {
        Diagnostics.debug("could not delete a temporary folder", e);
      }
    }
  }
}
