package io.bloomery.internal.table;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.base.Bytes;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Tells whether a file is a table, and which one, even if it is damaged or was cut short. */
public final class TableSignature {
  private TableSignature() {}

  /** Returns a table's identity, or nothing if its end is damaged or missing. */
  public static OptionalLong identityOf(TableFile file) {
    try {
      return OptionalLong.of(file.readLayout().identity());
    } catch (CorruptionException unknown) {
      return OptionalLong.empty();
    }
  }

  /** Returns what a table says about itself, or null if that part is damaged or missing. */
  public static @Nullable TableProperties propertiesOf(TableFile file) {
    try {
      return file.readProperties(file.readLayout());
    } catch (CorruptionException unknown) {
      return null;
    }
  }

  /** Returns whether a file is table {@code number}, or has lost its end and starts as a table. */
  public static boolean isTable(TableFile file, long number) {
    TableProperties properties = propertiesOf(file);
    if (properties != null) {
      return properties.number() == number;
    }
    try {
      int size = file.findBlockSize(0);
      if (file.hasType(BlockType.DICTIONARY, 0, size)) {
        return file.readDictionary(size).size() > 0;
      }
      return file.hasType(BlockType.RANGE_DELETIONS, 0, size)
          ? !file.readDeletions(new TableLayout.Part(0, size)).isEmpty()
          : DataBlock.count(file.readDataBlock(0, size)) > 0;
    } catch (CorruptionException noBlock) {
      return false;
    }
  }

  /** Returns whether these bytes start as a table's first block does, of whichever kind. */
  public static boolean startsAsBlock(byte[] start) {
    return startsAsDataBlock(start)
        || DeletionBlock.startsAsOne(start)
        || DictionaryBlock.startsAsOne(start);
  }

  /** Looks for a count, and a first offset that agrees with it. */
  private static boolean startsAsDataBlock(byte[] start) {
    int count = start.length < DataBlock.COUNT_BYTES ? 0 : DataBlock.count(start);
    int offsetsAt = DataBlock.COUNT_BYTES + count;
    return count > 0
        && offsetsAt + DataBlock.OFFSET_BYTES <= start.length
        && Bytes.getUnsignedShort(start, offsetsAt) == offsetsAt + count * DataBlock.OFFSET_BYTES;
  }
}
