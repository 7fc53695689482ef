package io.bloomery.cli.inspect;

import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.log.LogReader;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;

/** Lays out a log: its records, each followed by the range deletions in it. */
final class LogParts {
  private final Layout layout = new Layout("log", OptionalLong.empty());
  private final long limit;
  private long records;
  private long rangeDeletions;

  private LogParts(long limit) {
    this.limit = limit;
  }

  /**
   * Shows up to {@code limit} records and as many of their range deletions, and checks them all.
   */
  static Layout of(Disk disk, Path path, long number, long limit) {
    LogParts parts = new LogParts(limit);
    parts.layout.describe(() -> parts.replay(disk, path, number));
    return parts.layout;
  }

  private void replay(Disk disk, Path path, long number) {
    try (LogReader log = new LogReader(disk, path, number)) {
      long end = log.replay(0, this::describe);
      if (end < log.size()) {
        layout.part("torn tail", end, log.size() - end);
      }
    }
  }

  private void describe(LogReader.LogRecord record) {
    if (records >= limit) {
      layout.omit();
      return;
    }
    if (record.entries().isEmpty()) {
      layout
          .part("sync mark", record.offset(), record.end() - record.offset())
          .field("synced before", record.header().syncedBefore());
      return;
    }
    List<RangeTombstone> spans =
        record.entries().stream().filter(Entry::isRangeDeletion).map(Entry::tombstone).toList();
    layout
        .part("record", records++, record.offset(), record.end() - record.offset())
        .field("synced before", record.header().syncedBefore())
        .field("entries", record.entries().size())
        .field("first sequence", record.entries().get(0).sequence())
        .field("first key", record.entries().get(0).key())
        .field("range deletions", spans.size());
    for (RangeTombstone span : spans) {
      if (rangeDeletions < limit) {
        layout.rangeDeletion(rangeDeletions++, span);
      } else {
        layout.omit();
      }
    }
  }
}
