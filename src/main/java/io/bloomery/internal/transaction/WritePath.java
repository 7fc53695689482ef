package io.bloomery.internal.transaction;

import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.schedule.Admission;
import io.bloomery.internal.write.GroupCommit;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The steps of every write, be it a put, a batch or a transaction's commit. Safe for many threads.
 */
public final class WritePath {
  private final Admission admission;
  private final GroupCommit commit;
  final WriterGate gate = new WriterGate();
  final Enclosing enclosing = new Enclosing();

  public WritePath(Admission admission, GroupCommit commit) {
    this.admission = admission;
    this.commit = commit;
  }

  /** Writes a batch atomically, as a transaction that has read nothing. */
  public void write(List<Mutation> batch) {
    enclosing.refuseWritesAround(null);
    writeIf(batch, batch.isEmpty() ? () -> false : null);
  }

  /**
   * Writes a batch unless {@code condition} fails under the write lock, and returns whether it did.
   */
  boolean writeIf(List<Mutation> batch, @Nullable BooleanSupplier condition) {
    long admitted = admission.admit(batch);
    List<WriterGate.Turn> turns = List.of();
    try {
      turns = gate.enter(batch);
      return commit.write(batch, condition);
    } finally {
      gate.leave(turns);
      admission.finish(admitted);
    }
  }
}
