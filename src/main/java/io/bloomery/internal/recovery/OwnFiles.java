package io.bloomery.internal.recovery;

import io.bloomery.error.NewerFormatException;
import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.log.LogReader;
import io.bloomery.internal.table.TableFile;
import io.bloomery.internal.table.TableSignature;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Tells the tables and logs that a store wrote from other files with such names. A name proves
 * nothing: {@code 20261226.log} may be anybody's.
 */
public final class OwnFiles {
  /** No page of a disk is smaller, and no table or log starts with so many zeros. */
  private static final int BLANK_BYTES = 512;

  private OwnFiles() {}

  /**
   * Returns whether a store wrote this file, or had just begun to.
   *
   * @param isExpected whether a store would have chosen this very number
   */
  public static boolean isOwn(StoreFolder folder, String name, boolean isExpected) {
    try {
      return isNumbered(folder, name)
          && ((isExpected && isBarelyBegun(folder, name)) || isProven(folder, name));
    } catch (StoreException e) {
      Diagnostics.debug("keeping a file that cannot be shown to be the store's", e);
      return false;
    }
  }

  /** Returns whether a store could have given this name to a file, and it is not a folder's. */
  static boolean isNumbered(StoreFolder folder, String name) {
    long number = StoreFolder.numberOf(name);
    Path file = folder.path().resolve(name);
    return number >= 0
        && (file.equals(folder.table(number)) || file.equals(folder.log(number)))
        && !folder.disk().isDirectory(file);
  }

  /**
   * Returns whether a checksum shows that a store wrote this numbered file.
   *
   * @throws NewerFormatException if a later release did
   */
  static boolean isProven(StoreFolder folder, String name) {
    long number = StoreFolder.numberOf(name);
    if (name.endsWith(StoreFolder.LOG_SUFFIX)) {
      try (LogReader log = new LogReader(folder.disk(), folder.log(number), number)) {
        return log.startsWithHeader();
      }
    }
    try (TableFile table = new TableFile(folder.disk(), folder.table(number))) {
      return TableSignature.isTable(table, number);
    }
  }

  /**
   * Returns whether this numbered file looks as a crash leaves one before its first checksum: it is
   * empty, starts with a page that never reached the disk, or starts with part of a first block.
   */
  static boolean isBarelyBegun(StoreFolder folder, String name) {
    try (ReadableFile file = folder.disk().open(folder.path().resolve(name))) {
      byte[] start = file.read(0, (int) Math.min(BLANK_BYTES, file.size()));
      return Arrays.equals(start, new byte[start.length])
          || (name.endsWith(StoreFolder.TABLE_SUFFIX) && TableSignature.startsAsBlock(start));
    }
  }
}
