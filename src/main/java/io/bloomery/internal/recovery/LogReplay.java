package io.bloomery.internal.recovery;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.log.LogReader;
import io.bloomery.internal.version.Manifest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Replays a store's logs, oldest first, and checks that no write is missing between records. */
public final class LogReplay {
  /** Where the history ends in a log that has more bytes. */
  record Tail(long number, long offset) {}

  private final StoreFolder folder;
  private final Consumer<Entry> entries;
  private final List<Tail> tails = new ArrayList<>();
  private boolean leftWritesOut;
  private long lastSequence;
  private boolean followsAnotherLog;

  public LogReplay(StoreFolder folder, long flushedSequence, Consumer<Entry> entries) {
    this.folder = folder;
    this.lastSequence = flushedSequence;
    this.entries = entries;
  }

  /** Returns the length of the log's file. */
  public long replay(Manifest.LogFile log) {
    Path path = folder.log(log.number());
    try (LogReader reader = new LogReader(folder.disk(), path, log.number())) {
      long end =
          isCutOff(reader, log)
              ? 0
              : reader.replay(log.durableBytes(), record -> apply(record, path));
      followsAnotherLog = true;
      if (end < reader.size()) {
        tails.add(new Tail(log.number(), end));
        leftWritesOut |= reader.nextWritesFrom(end) != null;
        Diagnostics.debug(() -> path + " ends in an unfinished write at offset " + end);
      }
      return reader.size();
    }
  }

  /**
   * A power loss may take the end of one log and leave the start of the next. The history then ends
   * at the gap. A log is synced only after the one before it, so a gap before a synced log is
   * damage.
   */
  private boolean isCutOff(LogReader reader, Manifest.LogFile log) {
    LogReader.LogRecord first = followsAnotherLog ? reader.recordAt(0) : null;
    return first != null
        && !first.entries().isEmpty()
        && first.entries().get(0).sequence() > lastSequence + 1
        && log.durableBytes() == 0
        && !reader.wasSynced();
  }

  private void apply(LogReader.LogRecord record, Path path) {
    for (Entry entry : record.entries()) {
      if (entry.sequence() != lastSequence + 1) {
        throw new CorruptionException(
            path, record.offset(), "write " + entry.sequence() + " follows write " + lastSequence);
      }
      entries.accept(entry);
      lastSequence++;
    }
  }

  /**
   * Returns the tails of the logs if intact writes lie in any of them, and otherwise none. A power
   * loss can leave that, but so can damage to writes that no sync had reached.
   */
  List<Tail> doubtfulTails() {
    return leftWritesOut ? tails : List.of();
  }

  /** Describes the first of the {@link #doubtfulTails}, if there is one. */
  public Optional<CorruptionException> doubt() {
    return doubtfulTails().stream()
        .findFirst()
        .map(
            tail ->
                new CorruptionException(
                    folder.log(tail.number),
                    tail.offset,
                    "a power loss or damage has left a gap here, and the intact writes after it are not in the store"));
  }

  public long lastSequence() {
    return lastSequence;
  }
}
