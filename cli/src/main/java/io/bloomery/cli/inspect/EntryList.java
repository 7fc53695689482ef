package io.bloomery.cli.inspect;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.entry.Unpacker;
import io.bloomery.internal.log.LogReader;
import io.bloomery.internal.table.DataBlock;
import io.bloomery.internal.table.TableFile;
import io.bloomery.internal.table.TableIndex;
import io.bloomery.internal.table.TableLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * Prints the entries of a table or a log as they are stored, with old versions, deletions and
 * expiries.
 */
public final class EntryList {
  private static final String LINE = "%8s   %-14s   %s";

  private final Terminal terminal;
  private final JsonFlag json;
  private final KeyFlags keys;
  private long room;

  public EntryList(Terminal terminal, JsonFlag json, KeyFlags keys, long limit) {
    this.terminal = terminal;
    this.json = json;
    this.keys = keys;
    this.room = limit;
  }

  /** Lists the range deletions last. It goes on past a damaged block, and throws at the end. */
  void ofTable(Disk disk, Path path) {
    try (TableFile file = new TableFile(disk, path)) {
      TableLayout layout = file.readLayout();
      TableIndex index = file.readIndex(layout);
      Unpacker unpacker = file.readUnpacker(index.dataStart(), damage -> damage.at(path, 0));
      CorruptionException firstDamage = null;
      heading();
      for (int block = 0; block < index.blockCount() && room > 0; block++) {
        try {
          entriesOf(file, index, unpacker, block).forEach(this::print);
        } catch (CorruptionException e) {
          firstDamage = firstDamage == null ? e : firstDamage;
        }
      }
      file.readDeletions(layout).tombstones().forEach(this::print);
      if (firstDamage != null) {
        throw firstDamage;
      }
    }
  }

  private static List<Entry> entriesOf(
      TableFile file, TableIndex index, Unpacker unpacker, int block) {
    try {
      return DataBlock.entries(
          file.readDataBlock(index.offset(block), index.size(block)), unpacker);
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

  public void heading() {
    if (!json.isSet()) {
      terminal.print(Terminal.Tone.STRONG, LINE.formatted("Sequence", "Kind", "Entry"));
    }
  }

  public void print(Entry entry) {
    if (entry.isRangeDeletion()) {
      print(entry.tombstone());
    } else if (keys.contains(entry.key())) {
      print(result -> EntryText.of(result, keys, entry));
    }
  }

  private void print(RangeTombstone span) {
    if (keys.overlaps(span)) {
      print(result -> EntryText.of(result, keys, span));
    }
  }

  private void print(Function<Result, EntryText> description) {
    if (room-- > 0) {
      json.print(
          terminal,
          result -> {
            EntryText entry = description.apply(result);
            result.say(LINE, entry.sequence(), entry.kind(), entry.text());
          });
    }
  }
}
