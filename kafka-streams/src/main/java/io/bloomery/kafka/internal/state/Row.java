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
}
