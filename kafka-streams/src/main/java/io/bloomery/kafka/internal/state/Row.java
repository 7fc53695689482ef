package io.bloomery.kafka.internal.state;

import io.bloomery.WriteBatch;
import org.jspecify.annotations.Nullable;

/** A write of a stored key. A null value deletes. */
@SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
public record Row(byte[] key, byte @Nullable [] value) {
  void addTo(WriteBatch batch) {
    if (value == null) {
      batch.delete(key);
    } else {
      batch.put(key, value);
    }
  }

  int valueBytes() {
    return value == null ? 0 : value.length;
  }

  /** Returns a row that no change to this one's value reaches. */
  Row copy() {
    return value == null ? this : new Row(key, value.clone());
  }
}
