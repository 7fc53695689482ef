package io.bloomery.kafka.internal.state;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.kafka.internal.keys.Keys;
import io.bloomery.options.KeyRange;
import io.bloomery.stats.Stats;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.query.Position;
import org.jspecify.annotations.Nullable;

/** An open store, with its rows and its commit record kept in step. For one thread at a time. */
public final class LocalState {

  private final Store store;
  private final Role role;
  private final UndoLog undoLog = new UndoLog();
  private final WriteBuffer buffer;
  private CommitRecord record;
  private boolean isRecordStored;
  private boolean isRestoring;
  private boolean hasWrites;
  private @Nullable CommittedRows committed;

  LocalState(Store store, String format, Role role) throws IOException {
    this.store = store;
    this.role = role;
    this.buffer = new WriteBuffer(store, undoLog);
    byte[] stored = store.get(Keys.commitRecord());
    this.isRecordStored = stored != null;
    this.record = stored == null ? CommitRecord.blank(format) : CommitRecord.decode(stored);
    renewCommittedView();
  }

  /** Returns the store with every write in it. */
  Store store() {
    buffer.send();
    return store;
  }

  /** Leaves the undo log out of the store's estimate. Any thread may ask. */
  long estimatedKeys(Stats stats) {
    return Math.max(0, stats.estimatedKeys() - undoLog.entries());
  }

  /** Returns the rows as they are now. */
  public Rows rows() {
    return buffer;
  }

  Rows rows(IsolationLevel level) {
    return level == IsolationLevel.READ_COMMITTED && committed != null ? committed : buffer;
  }

  CommitRecord lastCommit() {
    return record;
  }

  /** Returns whether nothing was ever written or committed. */
  boolean isBlank() {
    return !isRecordStored;
  }

  /** Runs writes of changelog records. They are committed, so replaying them again does no harm. */
  void restore(Runnable writes) {
    isRestoring = true;
    try {
      writes.run();
    } finally {
      isRestoring = false;
    }
    buffer.send(); // A processor's write of one of these keys must find it in the store.
    renewCommittedView();
  }

  public void write(List<Row> rows) {
    boolean isUndoable = beforeWrite();
    for (Row row : rows) {
      buffer.add(row, isUndoable);
    }
  }

  /** Deletes a range that will be neither read nor written again. */
  public void drop(KeyRange range) {
    if (beforeWrite()) {
      undoLog.dropAtCommit(range);
    } else {
      buffer.send(batch -> batch.deleteRange(range));
    }
  }

  /**
   * Returns whether the write is to be undoable. A processor's that is not makes the store dirty.
   */
  private boolean beforeWrite() {
    boolean isDirty = !isRestoring && !role.undoesWrites();
    if (!isRecordStored || (isDirty && !record.isDirty())) {
      save(isDirty ? record.dirty() : record, buffer::send);
    }
    hasWrites = true;
    return !isRestoring && role.undoesWrites();
  }

  /** Makes the writes so far final. No crash keeps these offsets without those writes. */
  void commit(Map<TopicPartition, Long> offsets, Position position) {
    CommitRecord next = record.committed(offsets, position);
    if (hasWrites || !isRecordStored || !next.equals(record)) {
      save(next, buffer::commit);
      hasWrites = false;
      renewCommittedView();
    }
    if (role.syncsCommits()) {
      store.sync();
    }
  }

  /** Records offsets that Kafka has kept for this store, and commits nothing. */
  void noteOffsets(Map<TopicPartition, Long> offsets) {
    if (isRecordStored && !offsets.isEmpty()) {
      save(record.withOffsets(offsets), buffer::send);
    }
  }

  void close() {
    try (store) {
      buffer.send();
    }
  }

  private void save(CommitRecord next, Consumer<Consumer<WriteBatch>> withWaitingRows) {
    // The deletion keeps each rewrite from counting as one more key in the store's estimate.
    withWaitingRows.accept(
        batch -> batch.delete(Keys.commitRecord()).put(Keys.commitRecord(), next.encode()));
    record = next;
    isRecordStored = true;
  }

  private void renewCommittedView() {
    if (committed != null) {
      committed.snapshot().close();
    }
    committed = role.isTransactional() ? new CommittedRows(store().snapshot()) : null;
  }
}
