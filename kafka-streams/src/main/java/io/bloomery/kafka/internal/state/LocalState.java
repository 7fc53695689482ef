package io.bloomery.kafka.internal.state;

import io.bloomery.Store;
import io.bloomery.kafka.internal.keys.Keys;
import io.bloomery.options.KeyRange;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.query.Position;
import org.jspecify.annotations.Nullable;

/** An open store, with its rows and its commit record kept in step. For one thread at a time. */
public final class LocalState {

  private final Store store;
  private final WriteBuffer buffer;
  private final boolean keepsCommittedView;
  private final @Nullable UndoLog undoLog;

  private CommitRecord record;
  private boolean isRecordStored;
  private boolean isRestoring;
  private @Nullable CommittedRows committed;

  LocalState(Store store, String format, boolean isTransactional, boolean isExactlyOnce)
      throws IOException {
    this.store = store;
    this.buffer = new WriteBuffer(store);
    this.keepsCommittedView = isTransactional;
    this.undoLog = isTransactional && isExactlyOnce ? new UndoLog(store) : null;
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
    renewCommittedView();
  }

  public void write(List<Row> rows) {
    UndoLog undo = beforeWrite();
    for (Row row : rows) {
      if (undo != null) {
        undo.remember(row.key(), buffer.batch());
      }
      buffer.add(row);
    }
  }

  /** Deletes a range that will be neither read nor written again. */
  public void drop(KeyRange range) {
    UndoLog undo = beforeWrite();
    if (undo == null) {
      store().deleteRange(range);
    } else {
      undo.dropAtCommit(range);
    }
  }

  /**
   * A write that a transaction may abort either goes through the undo log, which this returns, or
   * marks the store as dirty.
   */
  private @Nullable UndoLog beforeWrite() {
    boolean isDirty = !isRestoring && undoLog == null;
    if (!isRecordStored || (isDirty && !record.isDirty())) {
      save(isDirty ? record.dirty() : record);
    }
    return isRestoring ? null : undoLog;
  }

  /** Returns once the offsets, and so all the rows before them, are durable. */
  void commit(Map<TopicPartition, Long> offsets, Position position) {
    CommitRecord next = record.committed(offsets, position);
    if (!isRecordStored || !next.equals(record) || (undoLog != null && !undoLog.isEmpty())) {
      if (undoLog != null) {
        undoLog.commit(buffer.batch());
      }
      save(next);
      renewCommittedView();
    }
    store().sync(); // Rows may have been restored, though the record is the same.
  }

  /** Records offsets that Kafka has kept for this store, and commits nothing. */
  void noteOffsets(Map<TopicPartition, Long> offsets) {
    if (isRecordStored && !offsets.isEmpty()) {
      save(record.withOffsets(offsets));
    }
  }

  void close() {
    try (store) {
      buffer.send();
    }
  }

  private void save(CommitRecord next) {
    // The deletion keeps each rewrite from counting as one more key in the store's estimate.
    buffer.batch().delete(Keys.commitRecord()).put(Keys.commitRecord(), next.encode());
    buffer.send();
    record = next;
    isRecordStored = true;
  }

  private void renewCommittedView() {
    if (committed != null) {
      committed.snapshot().close();
    }
    committed = keepsCommittedView ? new CommittedRows(store().snapshot()) : null;
  }
}
