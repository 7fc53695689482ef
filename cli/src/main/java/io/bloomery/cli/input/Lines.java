package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * UTF-8 text that is handed out no more than a line at a time. A parser on top of it therefore
 * reads no further than its row, and this stream knows which line that is.
 *
 * <p>For {@code --rejects} it keeps the row in its buffer. A row that makes no sense can then be
 * cut off after its first line, and the lines that it had swallowed are read again.
 */
final class Lines extends InputStream {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final int BUFFER_BYTES = 64 << 10;
  private static final int MAX_KEPT_BYTES = 256 << 20;

  /** Without a limit, each of many bad rows could have a large part of the file read again. */
  private static final int MAX_BYTES_READ_AGAIN = 64 << 20;

  private final InputStream source;
  private byte[] buffer = new byte[BUFFER_BYTES];
  private int limit;
  private boolean isAtEnd;

  /**
   * How many bytes came before the buffer's first. The other places count from the very start too.
   */
  private long passed;

  private long position;
  private long lineStart;
  private long rowStart;
  private long line;
  private long rowLine;
  private long lastMarkedLine;
  private long bytesReadAgain;
  private boolean isBetweenLines = true;
  private boolean keepsRows;

  Lines(InputStream source) {
    this.source = source;
  }

  void keepRows(boolean keeps) {
    keepsRows = keeps;
    rowStart = position;
  }

  boolean keepsRows() {
    return keepsRows;
  }

  /** Returns the line that is being read, from 1. */
  long line() {
    return line;
  }

  /** Returns the last line that began with a byte-order mark, where another file was joined on. */
  long lastMarkedLine() {
    return lastMarkedLine;
  }

  /** Says that a row starts on the next line, and returns that line. */
  long startRow() {
    rowStart = position;
    rowLine = line + 1;
    return rowLine;
  }

  /** Says that a row has started on this line, and returns it. */
  long startRowHere() {
    rowStart = lineStart;
    rowLine = line;
    return rowLine;
  }

  long rowBytes() {
    return position - rowStart;
  }

  /** Returns the row as it was typed, or nothing if rows are not kept. */
  byte[] row() {
    return keepsRows ? Arrays.copyOfRange(buffer, at(rowStart), at(position)) : new byte[0];
  }

  /**
   * Returns the first line of a kept row, and goes on after it. In JSON, the lines below that are
   * indented deeper are a part of it.
   */
  byte[] cutRow(boolean withIndented) throws IOException {
    if (!keepsRows) {
      return row();
    }
    long reached = position;
    position = rowStart;
    line = rowLine - 1;
    isBetweenLines = true;
    int indent = indentAhead();
    do {
      skipLine();
    } while (withIndented && indentAhead() > indent);
    bytesReadAgain += Math.max(0, reached - position);
    if (bytesReadAgain > MAX_BYTES_READ_AGAIN + 4 * position) {
      throw new IOException(
          "by line "
              + rowLine
              + ", too many quotes or brackets run on into later rows; check --format and --no-quotes");
    }
    return row();
  }

  /** A closing brace counts too, since it stands under the opening one. */
  private int indentAhead() throws IOException {
    int indent = 0;
    while (indent < BUFFER_BYTES
        && has(indent + 1)
        && " \t}".indexOf(buffer[at(position) + indent]) >= 0) {
      indent++;
    }
    return indent;
  }

  /** Returns false at the end of the text. */
  boolean skipLine() throws IOException {
    boolean hasLine = advance(BUFFER_BYTES) > 0;
    finishLine();
    return hasLine;
  }

  /** Passes over the rest of a line that has been started. */
  void finishLine() throws IOException {
    for (boolean hasMore = true; hasMore && !isBetweenLines; ) {
      hasMore = advance(BUFFER_BYTES) > 0;
    }
  }

  /** Returns what comes next, without consuming it. */
  String sample() throws IOException {
    has(BUFFER_BYTES);
    return new String(buffer, at(position), limit - at(position), UTF_8).replace("\uFEFF", "");
  }

  @Override
  public int read() throws IOException {
    return advance(1) > 0 ? buffer[at(position) - 1] & 0xFF : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    int count = advance(length);
    System.arraycopy(buffer, at(position) - count, target, offset, count);
    return count == 0 && length > 0 ? -1 : count;
  }

  /** Moves on by up to {@code most} bytes of one line, and returns how many. */
  private int advance(int most) throws IOException {
    if (isBetweenLines && has(1)) {
      startLine();
    }
    has(2); // A carriage return ends the line unless a line feed follows.
    int start = at(position);
    int end = (int) Math.min((long) start + most, isAtEnd ? limit : limit - 1);
    int next = start;
    while (next < end && !isBetweenLines) {
      byte b = buffer[next++];
      isBetweenLines = b == '\n' || (b == '\r' && (next == limit || buffer[next] != '\n'));
    }
    position += next - start;
    return next - start;
  }

  private void startLine() throws IOException {
    line++;
    lineStart = position;
    isBetweenLines = false;
    int length = BYTE_ORDER_MARK.length;
    while (has(length)
        && Arrays.equals(buffer, at(position), at(position) + length, BYTE_ORDER_MARK, 0, length)) {
      position += length;
      lastMarkedLine = line;
    }
  }

  private int at(long place) {
    return (int) (place - passed);
  }

  /** Reads until so many bytes are ahead, or the text ends. */
  private boolean has(int count) throws IOException {
    while (limit - at(position) < count && !isAtEnd) {
      if (limit == buffer.length) {
        makeRoom();
      }
      int read = source.read(buffer, limit, buffer.length - limit);
      isAtEnd = read < 0;
      limit += Math.max(0, read);
    }
    return limit - at(position) >= count;
  }

  private void makeRoom() throws IOException {
    int first = at(keepsRows ? rowStart : position);
    if (limit - first >= MAX_KEPT_BYTES) {
      throw new IOException("line " + rowLine + " is over the limit of 256 MiB for a rejected row");
    }
    int size = Math.min(MAX_KEPT_BYTES, Math.max(BUFFER_BYTES, 2 * (limit - first)));
    buffer = Arrays.copyOfRange(buffer, first, first + size);
    passed += first;
    limit -= first;
  }
}
