package io.bloomery.cli.input;

import io.bloomery.Store;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Figures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows from UTF-8 text: one key a line, and then optionally a tab and the value. Lines are split as
 * bytes, so that an endless one is refused early.
 */
final class LineRows extends RowSource {
  /** Holds a line, or a piece of a long one. */
  private final byte[] buffer = new byte[1 << 16];

  private int position;
  private int limit;

  LineRows(InputText text) {
    super(text);
  }

  @Override
  @Nullable Row read() throws BadRow {
    for (line = text.lines().startRow(); hasByte(); line = text.lines().startRow()) {
      byte[] key = readUntil('\t', Store.MAX_KEY_BYTES, "key");
      byte[] value = skip('\t') ? readUntil('\n', Store.MAX_VALUE_BYTES, "value") : new byte[0];
      position = limit;
      text.finishLine();
      if (!Row.isBlank(key) || !Row.isBlank(value)) {
        Row row = new Row(requireText(key), requireText(value));
        text.warnOfSpaces(line, key, "key");
        return row;
      }
      skipped++;
    }
    return null;
  }

  @Override
  byte[] takeBadRow() {
    position = limit;
    return text.cutRow(false);
  }

  /** Reads up to the delimiter or the line's end, and leaves that unread. */
  private byte[] readUntil(char delimiter, int maxBytes, String what) throws BadRow {
    // In pieces, since an array that doubles would need three times the limit to refuse a line.
    List<byte[]> pieces = new ArrayList<>();
    int length = 0;
    while (hasByte()) {
      int start = position;
      while (position < limit && !ends(buffer[position], delimiter)) {
        position++;
      }
      length += position - start;
      if (length > maxBytes) {
        throw new BadRow(
            "the " + what + " is over the limit of " + Figures.count(maxBytes, "byte"));
      }
      pieces.add(Arrays.copyOfRange(buffer, start, position));
      if (position < limit) {
        break;
      }
    }
    byte[] field = new byte[length];
    pieces.forEach(ByteBuffer.wrap(field)::put);
    return field;
  }

  private static boolean ends(byte b, char delimiter) {
    return b == delimiter || b == '\n' || b == '\r';
  }

  private boolean skip(char expected) {
    boolean isNext = hasByte() && buffer[position] == expected;
    if (isNext) {
      position++;
    }
    return isNext;
  }

  private boolean hasByte() {
    if (position == limit) {
      try {
        position = 0;
        limit = Math.max(0, text.lines().read(buffer));
      } catch (IOException e) {
        throw text.cannotRead(e);
      }
    }
    return position < limit;
  }

  /** NUL is valid UTF-8, but is how UTF-16 and binary files would slip through as wrong keys. */
  private byte[] requireText(byte[] field) throws BadRow {
    if (Escaping.asText(field).filter(decoded -> decoded.indexOf('\0') < 0).isEmpty()) {
      throw new BadRow(text.notText());
    }
    return field;
  }
}
