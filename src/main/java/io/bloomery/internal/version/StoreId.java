package io.bloomery.internal.version;

import io.bloomery.internal.filter.KeyHash;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Tells one store from another, so that a backup is only ever replaced by a later state of the same
 * store. It never changes once it is in a manifest.
 *
 * <p>A backup has the id of its store, and counts as that store until somebody writes to it. From
 * then on it has a history of its own, and so another id: its {@link #heir}.
 *
 * @param backupSequence in a backup, the last write that was copied into it
 */
public record StoreId(long id, OptionalLong backupSequence) {
  /** Returns the id of a store that is no backup. */
  public static StoreId of(long id) {
    return new StoreId(id, OptionalLong.empty());
  }

  /** Returns the id for a checkpoint or a repaired copy, which is a new store. */
  public static StoreId random() {
    return of(ThreadLocalRandom.current().nextLong());
  }

  /** Returns the id for a backup of this store that ends with write {@code sequence}. */
  public StoreId forBackup(long sequence) {
    boolean hasOwnWrites = backupSequence.orElse(sequence) != sequence;
    return new StoreId(hasOwnWrites ? heir() : id, OptionalLong.of(sequence));
  }

  /** Returns whether {@code later} is of the same store, or of one restored from this backup. */
  public boolean isBackupOf(StoreId later) {
    return backupSequence.isPresent() && (later.id == id || later.id == heir());
  }

  private long heir() {
    return KeyHash.of(id + KeyHash.of(backupSequence.orElseThrow()));
  }
}
