package io.bloomery.internal.version;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Whose writes a store holds, so that a backup is only ever replaced by a later state of the same
 * history.
 *
 * <p>An id alone would not do. A folder can be copied, restored or rolled back, and then gives the
 * same sequence numbers to other writes. But that takes a new open, so each open for writing starts
 * an epoch with a random id. Two stores that have write n from the same epoch agree on all writes
 * up to n. Kafka's leader epochs and PostgreSQL's timelines work in the same way.
 *
 * @param epochs the latest ones, oldest first
 * @param backupSequence in a backup, the last write that was copied into it
 */
public record Lineage(long storeId, List<Epoch> epochs, OptionalLong backupSequence) {
  /** Each takes about ten bytes of every manifest. */
  private static final int MAX_EPOCHS = 100;

  /** The writes of one open. They start after write {@code after}, and end at the next epoch. */
  public record Epoch(long id, long after) {}

  /** Returns the lineage of a store that has not been opened for writing. */
  public static Lineage of(long storeId) {
    return new Lineage(storeId, List.of(), OptionalLong.empty());
  }

  /** Returns the lineage of a checkpoint or a repaired copy, which is a new store. */
  public static Lineage random() {
    return of(ThreadLocalRandom.current().nextLong());
  }

  /** Adds an epoch. It takes the place of one in which nothing was written. */
  public Lineage with(Epoch next) {
    List<Epoch> kept = new ArrayList<>(epochs);
    kept.removeIf(epoch -> epoch.after >= next.after);
    kept.add(next);
    int forgotten = Math.max(0, kept.size() - MAX_EPOCHS);
    return new Lineage(storeId, List.copyOf(kept.subList(forgotten, kept.size())), backupSequence);
  }

  /** Returns the lineage of a backup that ends with write {@code sequence}. */
  public Lineage forBackup(long sequence) {
    return new Lineage(storeId, epochs, OptionalLong.of(sequence));
  }

  /**
   * Returns whether write {@code sequence}, which both stores have, is the same in both. One that
   * is older than every epoch kept here is taken to be.
   */
  public boolean agreesWith(Lineage other, long sequence) {
    Optional<Epoch> own = epochOf(sequence);
    return own.isEmpty() || own.equals(other.epochOf(sequence));
  }

  private Optional<Epoch> epochOf(long sequence) {
    return epochs.stream().filter(epoch -> epoch.after < sequence).reduce((older, newer) -> newer);
  }
}
