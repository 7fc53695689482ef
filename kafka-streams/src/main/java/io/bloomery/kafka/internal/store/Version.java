package io.bloomery.kafka.internal.store;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.streams.state.VersionedRecord;
import org.jspecify.annotations.Nullable;

/**
 * What a key was from one time up to another. A null value is a deletion.
 *
 * @param to the time of the next version, or {@link #LATEST}
 */
@SuppressWarnings("ArrayRecordComponent") // Versions are never compared.
record Version(long from, long to, byte @Nullable [] value) {
  /** What Kafka takes for "not replaced yet". */
  static final long LATEST = -1;

  /** A deletion is stored with the bits of its time flipped, which makes that negative. */
  byte[] encode() {
    return value == null
        ? ByteBuffer.allocate(Long.BYTES).putLong(~from).array()
        : ByteBuffer.allocate(Long.BYTES + value.length).putLong(from).put(value).array();
  }

  static Version decode(byte[] stored, long to) {
    long from = ByteBuffer.wrap(stored).getLong();
    return from < 0
        ? new Version(~from, to, null)
        : new Version(from, to, Arrays.copyOfRange(stored, Long.BYTES, stored.length));
  }

  Version until(long time) {
    return new Version(from, time, value);
  }

  VersionedRecord<byte[]> toRecord() {
    return to == LATEST
        ? new VersionedRecord<>(value, from)
        : new VersionedRecord<>(value, from, to);
  }
}
