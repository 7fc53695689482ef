package io.bloomery.internal.table;

import static io.bloomery.internal.base.MalformedException.require;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.compression.Dictionary;

/**
 * A table's dictionary in its file. It comes first, where a repair finds it even if the end of the
 * file is lost. Its bytes could be anything, so a mark shows that the file is a table. Damage to it
 * spoils only the values that have a match in it.
 */
final class DictionaryBlock {
  /** At most: the mark, the length and the trailer. */
  static final int OVERHEAD_BYTES = Long.BYTES + 3 + BlockType.TRAILER_BYTES;

  private static final long MARK = Bytes.getLong("BLOOMDIC".getBytes(US_ASCII), 0);

  private DictionaryBlock() {}

  static int fileBytes(Dictionary dictionary) {
    return dictionary.size() == 0 ? 0 : dictionary.size() + OVERHEAD_BYTES;
  }

  static void write(Dictionary dictionary, ByteWriter out) {
    out.writeLong(MARK);
    out.writeSized(dictionary.bytes());
  }

  static Dictionary read(ByteReader in) {
    require(in.readLong() == MARK, "it does not start as a dictionary does");
    return Dictionary.of(in.readSized(Dictionary.MAX_BYTES));
  }

  static boolean startsAsOne(byte[] start) {
    return start.length >= Long.BYTES && Bytes.getLong(start, 0) == MARK;
  }
}
