package io.bloomery.cli.inspect;

import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.DataBlock;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableIndex;
import io.bloomery.internal.table.ValuePacker;
import java.util.ArrayList;
import java.util.List;

/**
 * A data block that stands for a part of some tables, for estimates that would take too long on all
 * of them. The tables must stay retained.
 *
 * @param weight the bytes of the data blocks that it stands for
 */
public record SampledBlock(Table table, int number, long weight) {
  /**
   * Returns every block if there are at most {@code count}, and otherwise those at even steps
   * through the bytes.
   */
  public static List<SampledBlock> from(List<Table> tables, int count) {
    long blocks = tables.stream().mapToLong(table -> table.index().blockCount()).sum();
    long step = blocks <= count ? 1 : tables.stream().mapToLong(Table::fileBytes).sum() / count;
    List<SampledBlock> sample = new ArrayList<>();
    long ahead = step / 2;
    for (Table table : tables) {
      TableIndex index = table.index();
      for (int number = 0; number < index.blockCount(); number++) {
        ahead -= index.size(number);
        if (ahead < 0) {
          long weight = -Math.floorDiv(ahead, step) * step;
          sample.add(new SampledBlock(table, number, weight));
          ahead += weight;
        }
      }
    }
    return sample;
  }

  public List<Entry> entries() {
    return entriesOf(read());
  }

  private List<Entry> entriesOf(byte[] block) {
    try {
      return DataBlock.entries(block, table.unpacker());
    } catch (MalformedException e) {
      throw table.noteDamage(e, number);
    }
  }

  /** Returns about the share of this block that {@code packer} would save. */
  public double shareSavedBy(ValuePacker packer) {
    int size = table.index().size(number);
    byte[] block = read();
    long saved =
        entriesOf(block).stream()
            .mapToLong(entry -> entry.storedLength() - packer.pack(entry).storedLength())
            .sum();
    return (double) (size - block.length + saved) / size;
  }

  private byte[] read() {
    return table.fetchRetained(number, BlockObserver.NONE, null);
  }
}
