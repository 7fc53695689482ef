package io.bloomery.internal.table;

import static java.util.Objects.requireNonNullElse;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.KeyChain;
import io.bloomery.internal.base.LongList;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntrySizes;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.filter.FilterBlock;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.filter.RibbonFilter;
import io.bloomery.options.Compression;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Writes one table from front to back. For one thread. */
public final class TableWriter {
  /** A filter policy may ask for up to 100 bits a key. */
  private static final int MAX_FILTER_BYTES_PER_HASH = 13;

  private final TableOutput output;
  private final long number;
  private final long identity;
  private final TableSettings settings;
  private final Dictionary dictionary;
  private final RangeDeletions deletions;

  /** Null if values are stored as they are. */
  private final @Nullable ValuePacker packer;

  private final DataBlockBuilder block = new DataBlockBuilder();
  private final ByteWriter index = new ByteWriter(256);
  private final KeyChain separators = new KeyChain(Limits.MAX_KEY_BYTES);
  private final ByteWriter directory = new ByteWriter(128);
  private final PropertiesCollector properties = new PropertiesCollector();
  private final LongList hashes = new LongList();
  private final LongConsumer addHash = hashes::add;
  private final Entry last = new Entry();
  private int dataStart;

  /**
   * Writes to {@code file}, which must be empty and which the caller closes. The {@code deletions}
   * may reach past this table on both sides.
   */
  public TableWriter(
      WritableFile file,
      long number,
      long identity,
      TableSettings settings,
      Dictionary dictionary,
      RangeDeletions deletions) {
    this.output = new TableOutput(file);
    this.number = number;
    this.identity = identity;
    this.settings = settings;
    this.dictionary = dictionary;
    this.deletions = deletions;
    this.packer = settings.compression() == Compression.NONE ? null : new ValuePacker(dictionary);
  }

  /**
   * Returns a size that the table of a memtable cannot pass. A memtable's tree takes more than a
   * block's offsets, but a table has a dictionary, padding, an index that may repeat every key, a
   * filter, and its first and last key once more.
   */
  public static long maxFileBytes(EntrySizes entries, TableSettings settings) {
    long hashes = entries.count() * (1 + Math.max(1, settings.prefixes().depth()));
    return TableOutput.withMostPadding(entries.bytes())
        + (settings.compression() == Compression.NONE
            ? 0
            : ValueSample.maxDictionaryBytes(entries.bytes()))
        + entries.keyBytes()
        + hashes * MAX_FILTER_BYTES_PER_HASH
        + 2 * entries.longestKey();
  }

  /** Adds an entry, which must come after all those added before. */
  public void add(Entry entry) {
    if (properties.isEmpty()) {
      writeDictionary();
    }
    Entry stored = packer == null ? entry.loaded().unpacked() : packer.pack(entry.loaded());
    int shared = entry.sharedKeyLength(last);
    boolean isNewKey = properties.isEmpty() || shared < entry.keyLength();
    if (!block.isEmpty() && (entry.isLarge() || !block.hasRoomFor(stored, shared, output.room()))) {
      addLine(output.writeData(block, false), TableIndex.separator(last.key(), entry.key()), null);
    }
    long hash = KeyHash.of(entry.keyArray(), entry.keyStart(), entry.keyLength());
    if (isNewKey) {
      hashes.add(hash);
      // Keys that share a prefix are neighbours, so the last key has added those that it shares.
      settings
          .prefixes()
          .forEachHash(entry.keyArray(), entry.keyStart(), entry.keyLength(), shared, addHash);
    }
    if (entry.isLarge()) {
      block.addKey(entry, shared, hash);
      addLine(output.writeLarge(block, stored), entry.key(), entry.outline());
    } else {
      block.add(stored, shared, hash);
    }
    properties.add(entry, isNewKey, isCovered(entry));
    last.moveToKeyOf(entry);
  }

  private void writeDictionary() {
    if (dictionary.size() > 0) {
      dataStart = output.write(BlockType.DICTIONARY, out -> DictionaryBlock.write(dictionary, out));
    }
  }

  private boolean isCovered(Entry entry) {
    RangeTombstone tombstone =
        deletions.isEmpty() ? null : deletions.covering(entry.key(), Entry.NEWEST);
    return tombstone != null && tombstone.sequence() > entry.sequence();
  }

  private void addLine(int size, byte[] separator, Entry.@Nullable Outline outline) {
    new TableIndex.Line(size, separator, outline).writeTo(index, separators);
  }

  /** Returns whether the table has an entry, and {@code next} is not an older version of it. */
  public boolean canEndBefore(Entry next) {
    return !properties.isEmpty() && next.compareKey(last) != 0;
  }

  /** Returns the bytes of the data blocks so far. */
  public long dataBytes() {
    return output.offset() + block.size();
  }

  /** Writes the rest of a table that has an entry or a range deletion, and syncs it. */
  public void finish() {
    finish(deletions);
  }

  /**
   * As {@link #finish}, for one table of a run. It takes the range deletions from {@code from} on,
   * and cuts them just past the last key, so that the next table does not overlap this one. Returns
   * the key from which the next table must take them.
   */
  public byte[] finishAtLastKey(byte[] from) {
    return finishAt(from, last.key());
  }

  /**
   * As above, but it also takes the range deletions that lie wholly before {@code end}, or all for
   * null.
   */
  public byte[] finishBefore(byte[] from, byte @Nullable [] end) {
    byte[] largestDeleted = requireNonNullElse(deletions.largestKeyBetween(from, end), Bytes.EMPTY);
    return finishAt(from, Bytes.max(last.key(), largestDeleted));
  }

  private byte[] finishAt(byte[] from, byte[] largestKey) {
    byte[] cut = Bytes.successor(largestKey);
    finish(deletions.within(from, cut));
    return cut;
  }

  private void finish(RangeDeletions own) {
    if (!block.isEmpty()) {
      addLine(output.writeData(block, true), last.key(), null);
    }
    long dataEnd = output.offset();
    // They come first, where a repair finds them even if the rest of the file is lost. A repair
    // that walks the blocks from the front knows at the index that it has missed none.
    if (!own.isEmpty()) {
      writePart(
          TableLayout.RANGE_DELETIONS,
          BlockType.RANGE_DELETIONS,
          out -> DeletionBlock.write(own, out));
    }
    writePart(
        TableLayout.INDEX,
        BlockType.INDEX,
        out -> {
          out.writeVarint(dataStart);
          out.write(index.array(), 0, index.size());
        });
    writeFilter();
    writePart(
        TableLayout.PROPERTIES,
        BlockType.PROPERTIES,
        properties.finish(number, last.key(), own)::writeTo);
    long directoryOffset = output.offset();
    output.write(BlockType.DIRECTORY, out -> out.write(directory.array(), 0, directory.size()));
    output.finish(new Footer(dataEnd, directoryOffset, identity, 0));
  }

  private void writeFilter() {
    // Each table has its own seed, so that a key which fools one filter is new to the next.
    long seed = KeyHash.draw(number, 0);
    FilterBlock filter =
        FilterBlock.build(settings.filter(), settings.prefixes(), hashes.toArray(), seed);
    writePart(TableLayout.FILTER, BlockType.FILTER, filter::writeTo);
    if (filter.filter() instanceof RibbonFilter ribbon) {
      long size = 0;
      for (int column = 0; column < ribbon.columns(); column++) {
        long[] bits = ribbon.column(column);
        size += output.write(BlockType.FILTER, out -> out.writeLongs(bits));
      }
      TableLayout.writeLine(directory, TableLayout.FILTER_COLUMNS, size);
    }
  }

  private void writePart(String name, BlockType type, Consumer<ByteWriter> contents) {
    TableLayout.writeLine(directory, name, output.write(type, contents));
  }
}
