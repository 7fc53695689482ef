package io.bloomery.internal.log;

import static java.util.Objects.requireNonNull;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeTombstone;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the records of one log, in bounded memory beyond the record itself. For one thread. */
public final class LogReader implements AutoCloseable {
  private static final int WINDOW_BYTES = 64 << 10;

  private final ReadableFile file;
  private final Path path;
  private final long number;
  private byte[] window = Bytes.EMPTY;
  private long windowStart;

  /** Whole batches, or none in a sync mark, and the place that they take in the log. */
  public record LogRecord(long offset, RecordHeader header, List<Entry> entries) {
    public long end() {
      return offset + RecordHeader.BYTES + header.length();
    }
  }

  public LogReader(Disk disk, Path path, long number) {
    this.file = disk.open(path);
    this.path = path;
    this.number = number;
  }

  public long size() {
    return file.size();
  }

  /**
   * Hands over every record up to the end or a torn tail, and returns the offset where they end.
   *
   * @param durableBytes how much of the log the manifest knows to have been synced
   * @throws CorruptionException if the records end within bytes that were synced
   */
  public long replay(long durableBytes, Consumer<LogRecord> records) {
    long end = 0;
    for (LogRecord record = recordAt(0); record != null; record = recordAt(end)) {
      records.accept(record);
      end = record.end();
    }
    if (end < durableBytes || laterRecordCallsSynced(end)) {
      String problem =
          size() < durableBytes
              ? "the log has " + size() + " bytes, but " + durableBytes + " were synced"
              : "a record that was synced fails its checksum";
      throw new CorruptionException(path, end, problem);
    }
    return end;
  }

  /** Returns the record at {@code offset}, or null if no intact one is there. */
  public @Nullable LogRecord recordAt(long offset) {
    RecordHeader header = headerAt(offset);
    long start = offset + RecordHeader.BYTES;
    if (header == null || header.length() > size() - start) {
      return null;
    }
    int from = load(start, header.length());
    int to = from + header.length();
    if (Bytes.checksum(window, from, to) != header.checksum()) {
      return null;
    }
    List<Entry> entries = new ArrayList<>();
    try {
      while (from < to) {
        Entry entry = new Entry().decode(window, from, to);
        if (entry.isRangeDeletion()) {
          RangeTombstone unused = entry.tombstone(); // Throws for a range that no writer makes.
        }
        entries.add(entry);
        from = entry.end();
      }
    } catch (MalformedException e) {
      throw e.at(path, offset);
    }
    return new LogRecord(offset, header, entries);
  }

  /** Returns the first intact record with entries from {@code offset} on, past any damage. */
  public @Nullable LogRecord nextWritesFrom(long offset) {
    for (long at = offset; at < size(); ) {
      LogRecord record = recordAt(at);
      if (record != null && !record.entries().isEmpty()) {
        return record;
      }
      at = record != null ? record.end() : nextHeaderAfter(at);
    }
    return null;
  }

  /** Returns the first offset after {@code offset} that has an intact header, or else the size. */
  private long nextHeaderAfter(long offset) {
    for (long at = offset + 1; at <= size() - RecordHeader.BYTES; at++) {
      if (headerAt(at) != null) {
        return at;
      }
    }
    return size();
  }

  /** Returns whether the file starts with a header that was sealed for this log. */
  public boolean startsWithHeader() {
    return headerAt(0) != null;
  }

  /** Returns whether any record says that this log has been synced. */
  public boolean wasSynced() {
    return laterRecordCallsSynced(0);
  }

  /** Tells damage from a torn tail: a power loss cannot tear what had been synced. */
  private boolean laterRecordCallsSynced(long damage) {
    for (long at = nextHeaderAfter(damage); at < size(); at = nextHeaderAfter(at)) {
      if (requireNonNull(headerAt(at)).syncedBefore() > damage) {
        return true;
      }
    }
    return false;
  }

  private @Nullable RecordHeader headerAt(long offset) {
    if (size() - offset < RecordHeader.BYTES) {
      return null;
    }
    int at = load(offset, RecordHeader.BYTES);
    return RecordHeader.parse(window, at, number, offset);
  }

  /** Makes the window cover the given bytes, and returns where they start in it. */
  private int load(long offset, int length) {
    if (offset < windowStart || offset + length > windowStart + window.length) {
      window = file.read(offset, (int) Math.max(length, Math.min(WINDOW_BYTES, size() - offset)));
      windowStart = offset;
    }
    return (int) (offset - windowStart);
  }

  @Override
  public void close() {
    file.close();
  }
}
