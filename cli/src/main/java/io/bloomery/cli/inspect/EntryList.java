package io.bloomery.cli.inspect;

import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.JsonObject;
import io.bloomery.cli.text.Terminal;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.bytes.MalformedException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Span;
import io.bloomery.internal.log.LogReader;
import io.bloomery.internal.sstable.DataBlock;
import io.bloomery.internal.sstable.TableFile;
import io.bloomery.internal.sstable.TableIndex;
import io.bloomery.internal.sstable.TableLayout;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/**
 * Prints the entries of a table or a log as they are stored, with old versions, deletions and
 * expiries.
 */
final class EntryList {
  private final Terminal terminal;
  private final boolean isJson;
  private long room;

  EntryList(Terminal terminal, boolean isJson, long limit) {
    this.terminal = terminal;
    this.isJson = isJson;
    this.room = limit;
  }

  /** Lists the range deletions last. It goes on past a damaged block, and throws at the end. */
  void ofTable(Disk disk, Path path) {
    try (TableFile file = new TableFile(disk, path)) {
      TableLayout layout = file.readLayout();
      TableIndex index = file.readIndex(layout);
      CorruptionException firstDamage = null;
      heading();
      for (int block = 0; block < index.blockCount() && room > 0; block++) {
        try {
          entriesOf(file, index, block).forEach(this::print);
        } catch (CorruptionException e) {
          firstDamage = firstDamage == null ? e : firstDamage;
        }
      }
      file.readDeletions(layout).spans().forEach(this::print);
      if (firstDamage != null) {
        throw firstDamage;
      }
    }
  }

  private static List<Entry> entriesOf(TableFile file, TableIndex index, int block) {
    try {
      return DataBlock.entries(file.readDataBlock(index.offset(block), index.size(block)));
    } catch (MalformedException e) {
      throw e.at(file.path(), index.offset(block));
    }
  }

  void ofLog(Disk disk, Path path, long number) {
    try (LogReader log = new LogReader(disk, path, number)) {
      heading();
      long end = log.replay(0, record -> record.entries().forEach(this::print));
      LogReader.LogRecord stranded = log.nextWritesFrom(end);
      if (stranded != null) {
        terminal.note(
            "warning: there is a gap at offset " + end + "; no store has the entries that follow");
      } else if (end < log.size()) {
        terminal.note(
            "warning: the last "
                + Figures.count(log.size() - end, "byte")
                + " are a torn tail, and are not listed");
      }
      for (; stranded != null; stranded = log.nextWritesFrom(stranded.end())) {
        stranded.entries().forEach(this::print);
      }
    }
  }

  private void heading() {
    if (!isJson) {
      terminal.print(Terminal.Tone.STRONG, line("Sequence", "Kind", "Entry"));
    }
  }

  private void print(Entry entry) {
    if (entry.isRangeDeletion()) {
      print(entry.span());
      return;
    }
    String kind = entry.isDeletion() ? "deletion" : "value";
    JsonObject json =
        new JsonObject()
            .put("sequence", entry.sequence())
            .put("kind", kind)
            .put("key", entry.key());
    String text = quoted(entry.key());
    if (!entry.isDeletion()) {
      json.put("value", entry.value());
      text += " = '" + Escaping.brief(entry.value()) + "'";
    }
    Instant expiry = entry.expiry();
    if (expiry != null) {
      json.put("expiresAt", expiry.toString());
      text += (expiry.isAfter(Instant.now()) ? ", expires " : ", expired ") + expiry;
    }
    print(json, line(entry.sequence(), kind, text));
  }

  private void print(Span span) {
    print(
        new JsonObject()
            .put("sequence", span.sequence())
            .put("kind", "range deletion")
            .put("start", span.start())
            .put("end", span.end()),
        line(
            span.sequence(),
            "range deletion",
            quoted(span.start()) + " up to " + quoted(span.end())));
  }

  private void print(JsonObject json, String line) {
    if (room-- <= 0) {
      return;
    }
    if (isJson) {
      terminal.print(json);
    } else {
      terminal.print(line);
    }
  }

  private static String quoted(byte[] key) {
    return "'" + Escaping.briefKey(key) + "'";
  }

  private static String line(Object sequence, String kind, String entry) {
    return "%8s   %-14s   %s".formatted(sequence, kind, entry);
  }
}
