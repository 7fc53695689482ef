package io.bloomery.kafka.internal.state;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.options.KeyRange;
import org.jspecify.annotations.Nullable;

/** The rows as they were at a commit. */
record CommittedRows(Snapshot snapshot) implements Rows {
  @Override
  public byte @Nullable [] get(byte[] key) {
    return snapshot.get(key);
  }

  @Override
  public Cursor scan(KeyRange range) {
    return snapshot.scan(range);
  }
}
