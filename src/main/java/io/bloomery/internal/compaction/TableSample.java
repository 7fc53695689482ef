package io.bloomery.internal.compaction;

import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.DataBlock;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Draws the entries at evenly spread bytes of a table. A large entry is drawn more often than a
 * small one, so the share of a sample that is dead estimates the share of the bytes.
 */
final class TableSample {
  /** An entry of a sample, without its value. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  record Drawn(byte[] key, long sequence) {}

  private TableSample() {}

  /** Returns {@code count} entries in key order, or none if the table has none. */
  static List<Drawn> of(Table table, int count) {
    TableIndex index = table.requireIndex();
    long dataBytes = index.dataBytes();
    SplittableRandom random = new SplittableRandom(table.properties().number());
    List<Drawn> sample = new ArrayList<>();
    List<Entry> entries = List.of();
    int block = -1;
    for (int i = 0; i < count && dataBytes > 0; i++) {
      long position =
          index.dataStart()
              + Math.min(dataBytes - 1, (long) ((i + random.nextDouble()) * dataBytes / count));
      int before = block;
      while (index.offset(block + 1) <= position) {
        block++;
      }
      entries = block == before ? entries : entriesOf(table, index, block);
      Entry entry = at((double) (position - index.offset(block)) / index.size(block), entries);
      sample.add(new Drawn(entry.key(), entry.sequence()));
    }
    return sample;
  }

  /** The index knows enough of a large entry. */
  private static List<Entry> entriesOf(Table table, TableIndex index, int block) {
    Entry.Outline outline = index.outline(block);
    try {
      return outline != null
          ? List.of(Entry.outlined(index.separator(block), outline, Entry::new))
          : DataBlock.entries(
              table.fetchRetained(block, BlockObserver.NONE, null), table.unpacker());
    } catch (MalformedException e) {
      throw table.noteDamage(e, block);
    }
  }

  private static Entry at(double share, List<Entry> entries) {
    double left = share * entries.stream().mapToLong(Entry::storedLength).sum();
    int found = 0;
    while (found < entries.size() - 1 && left >= entries.get(found).storedLength()) {
      left -= entries.get(found++).storedLength();
    }
    return entries.get(found);
  }
}
