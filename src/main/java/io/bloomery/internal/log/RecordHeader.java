package io.bloomery.internal.log;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Limits;
import org.jspecify.annotations.Nullable;

/**
 * The twenty bytes before each record's entries.
 *
 * @param length the bytes of the entries; 0 in a sync mark, which is there for its next field
 * @param syncedBefore how much of the log was durable when the record was written
 * @param checksum the CRC-32C of the entries
 */
public record RecordHeader(int length, long syncedBefore, int checksum) {
  public static final int BYTES = 20;

  private static final int MAX_LENGTH =
      Limits.MAX_BATCH_BYTES + Limits.MAX_BATCH_WRITES * Limits.MAX_ENTRY_OVERHEAD;
  private static final int SYNCED_AT = 4;
  private static final int CHECKSUM_AT = 12;
  private static final int SEAL_AT = 16;

  /** Fills the start of {@code record}, which will lie at {@code offset} of log {@code number}. */
  void writeTo(byte[] record, long number, long offset) {
    Bytes.setInt(record, 0, length);
    Bytes.setLong(record, SYNCED_AT, syncedBefore);
    Bytes.setInt(record, CHECKSUM_AT, checksum);
    Bytes.setInt(record, SEAL_AT, seal(record, 0, number, offset));
  }

  /** Returns the header at {@code data[at]}, or null if none was written for that place. */
  static @Nullable RecordHeader parse(byte[] data, int at, long number, long offset) {
    int length = Bytes.getInt(data, at);
    long syncedBefore = Bytes.getLong(data, at + SYNCED_AT);
    boolean valid =
        (length > 0 || (length == 0 && syncedBefore > 0))
            && length <= MAX_LENGTH
            && syncedBefore >= 0
            && syncedBefore <= offset
            && Bytes.getInt(data, at + SEAL_AT) == seal(data, at, number, offset);
    return valid
        ? new RecordHeader(length, syncedBefore, Bytes.getInt(data, at + CHECKSUM_AT))
        : null;
  }

  /**
   * The header's own checksum, tied to its place. A record of another log, or one that is stored
   * inside a value, is therefore never taken for a record of this one.
   */
  private static int seal(byte[] data, int at, long number, long offset) {
    return Bytes.checksum(data, at, at + SEAL_AT) ^ (int) offset ^ Integer.reverse((int) number);
  }
}
