package io.bloomery.internal.admin;

import static io.bloomery.internal.base.MalformedException.require;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.Unpacker;
import io.bloomery.internal.filter.FilterBlock;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.filter.RibbonFilter;
import io.bloomery.internal.filter.TableFilter;
import io.bloomery.internal.table.DataBlock;
import io.bloomery.internal.table.PropertiesCollector;
import io.bloomery.internal.table.TableFile;
import io.bloomery.internal.table.TableIndex;
import io.bloomery.internal.table.TableLayout;
import io.bloomery.internal.table.TableProperties;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks all of one table: every checksum, and then what checksums cannot show, which is that the
 * writer was right. Keys are in order, and the index, fingerprints and filter lead to each of them.
 */
public final class TableCheck {
  private static final int MAX_PROBLEMS = 10;

  private final TableFile file;
  private final TableLayout layout;
  private final RangeDeletions deletions;
  private final TableIndex index;
  private final Unpacker unpacker;
  private final @Nullable TableFilter filter;
  private final PrefixRule prefixes;
  private final PropertiesCollector found = new PropertiesCollector();
  private final Entry previous = new Entry();
  private long entries;

  /** Reads all but the data blocks, and throws if any of that is damaged. */
  public TableCheck(TableFile file) {
    this.file = file;
    this.layout = file.readLayout();
    this.deletions = file.readDeletions(layout);
    this.index = file.readIndex(layout);
    this.unpacker = file.readUnpacker(index.dataStart(), damage -> damage);
    FilterBlock head = file.readFilter(layout);
    this.prefixes = head.prefixes();
    this.filter =
        head.filter() instanceof RibbonFilter ribbon
            ? file.readColumns(layout, ribbon, ribbon.storedWords())
            : head.filter();
  }

  /** Checks the remaining checksums and nothing more, and throws at the first that fails. */
  void requireChecksums() {
    file.readProperties(layout);
    file.readDictionary(index.dataStart());
    for (int block = 0; block < index.blockCount(); block++) {
      file.readDataBlock(index.offset(block), index.size(block));
    }
  }

  /** Reports each damaged block, and returns the number of entries that passed. */
  public long run(Consumer<CorruptionException> problems) {
    if (unpacker.dictionary() == null) {
      problems.accept(new CorruptionException(file.path(), 0, Unpacker.DAMAGED_DICTIONARY));
    }
    int damaged = 0;
    for (int block = 0; block < index.blockCount() && damaged < MAX_PROBLEMS; block++) {
      try {
        checkBlock(block);
      } catch (CorruptionException e) {
        problems.accept(e);
        damaged++;
      }
    }
    if (damaged == 0) {
      checkProperties();
    }
    return entries;
  }

  private void checkBlock(int number) {
    byte[] block = file.readDataBlock(index.offset(number), index.size(number));
    try {
      List<Entry> all = DataBlock.entries(block, unpacker);
      for (int i = 0; i < all.size(); i++) {
        Entry entry = all.get(i);
        byte[] key = entry.key();
        boolean isNewKey = entries == 0 || previous.compareKey(key) != 0;
        require(entries == 0 || previous.compareOrder(entry) < 0, "entries are out of order");
        require(
            isNewKey ? index.blockFor(key) == number : index.blockFor(key) <= number,
            "the index does not lead to a key");
        require(
            DataBlock.fingerprintAt(block, i) == DataBlock.fingerprint(KeyHash.of(key)),
            "a key has the wrong fingerprint");
        require(filterHolds(key), "the filter rejects a key of its own table");
        require(isAsOutlined(entry, block, number), "a large entry is not as the index says");
        if (unpacker.dictionary() != null) {
          entry.checkValue();
        }
        found.add(entry, isNewKey, false);
        previous.moveTo(entry);
        entries++;
      }
    } catch (MalformedException e) {
      throw e.at(file.path(), index.offset(number));
    }
  }

  private boolean isAsOutlined(Entry entry, byte[] block, int number) {
    Entry.Outline outline = index.outline(number);
    return outline == null
        || (DataBlock.count(block) == 1
            && outline.equals(entry.outline())
            && entry.compareKey(index.separator(number)) == 0);
  }

  private boolean filterHolds(byte[] key) {
    LongStream.Builder hashes = LongStream.builder().add(KeyHash.of(key));
    prefixes.forEachHash(key, 0, key.length, 0, hashes);
    return filter == null || hashes.build().allMatch(filter::mayContain);
  }

  private void checkProperties() {
    TableProperties stored = file.readProperties(layout);
    TableProperties actual = found.finish(stored.number(), previous.key(), deletions);
    if (stored.entries() != actual.entries()
        || stored.keys() != actual.keys()
        || stored.lastSequence() != actual.lastSequence()
        || !Arrays.equals(stored.smallestKey(), actual.smallestKey())
        || !Arrays.equals(stored.largestKey(), actual.largestKey())) {
      throw new CorruptionException(
          file.path(),
          layout.part(TableLayout.PROPERTIES).offset(),
          "the properties do not describe the entries");
    }
  }
}
