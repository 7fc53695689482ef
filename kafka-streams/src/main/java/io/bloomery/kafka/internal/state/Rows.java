package io.bloomery.kafka.internal.state;

import io.bloomery.Cursor;
import io.bloomery.options.KeyRange;
import org.jspecify.annotations.Nullable;

/** The stored rows, as one isolation level sees them. */
public interface Rows {
  byte @Nullable [] get(byte[] key);

  Cursor scan(KeyRange range);
}
