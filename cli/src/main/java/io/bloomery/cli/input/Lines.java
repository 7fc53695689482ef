package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * UTF-8 text that is handed out no more than a line at a time. A parser on top of it therefore
 * reads no further than its row, and this stream knows which line that is.
 *
 * <p>It keeps the row in its buffer, as it was typed. A row that makes no sense can then be cut off
 * after its first line, and the lines that it had swallowed are read again.
 */
final class Lines extends InputStream {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final int BUFFER_BYTES = 64 << 10;
  private static final int MAX_KEPT_BYTES = 256 << 20;

  /** Without a limit, each of many bad rows could have a large part of the file read again. */
  private static final int MAX_BYTES_READ_AGAIN = 64 << 20;

  /** The line that is being read, from 1. */
  long line;

  /** The last line that began with a byte-order mark, where another file was joined on. */
  long lastMarkedLine;

  long lastLineWithNul;

  /** Whether a parser has asked for more than there is. */
  boolean hasEnded;

  /** Turn it off for rows that have no bound, and that nobody will ask for. */
  boolean keepsRows = true;

  private final InputStream source;
  private byte[] buffer = new byte[BUFFER_BYTES];
  private int limit;
  private boolean isAtEnd;

  /** How many bytes came before the buffer. The other places count from the very start too. */
  private long passed;

  private long position;
  private long lastLineEnd;
  private long lineStart;
  private long rowStart;
  private long rowLine;
  private long bytesReadAgain;
  private boolean isBetweenLines = true;

  Lines(InputStream source) {
    this.source = source;
  }

  /** Says that a row starts on the line that is being read, or on the next. */
  void startRow(long first) {
    rowStart = first > line ? position : lineStart;
    rowLine = first;
  }

  /** Reads the next line as a row, if there is one. It stops soon after {@code most} bytes. */
  boolean readLine(long most) throws IOException {
    startRow(line + 1);
    skipLine(most);
    return line == rowLine;
  }

  long rowBytes() {
    return position - rowStart;
  }

  /** Returns the row as it was typed. It ends on the line that is being read, or the one before. */
  byte[] row(long last) {
    return Arrays.copyOfRange(buffer, at(rowStart), at(last < line ? lastLineEnd : position));
  }

  /**
   * Returns the first line of a kept row, and goes on after it. In JSON, the lines below that are
   * indented deeper are a part of it.
   */
  byte[] cutRow(boolean withIndented) throws IOException {
    long reached = position;
    position = rowStart;
    line = rowLine - 1;
    lastLineWithNul = 0;
    isBetweenLines = true;
    hasEnded = false;
    int indent = indentAhead();
    do {
      skipLine(Long.MAX_VALUE);
    } while (withIndented && indentAhead() > indent);
    bytesReadAgain += Math.max(0, reached - position);
    if (bytesReadAgain > MAX_BYTES_READ_AGAIN + 4 * position) {
      throw new IOException(
          "by line "
              + rowLine
              + ", too many quotes or brackets run on into later rows; check --format and --no-quotes");
    }
    return row(line);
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

  private void skipLine(long most) throws IOException {
    for (boolean hasMore = true; hasMore; ) {
      hasMore = advance(BUFFER_BYTES) > 0 && !isBetweenLines && rowBytes() <= most;
    }
  }

  /** Passes over so many lines, and then over any comments and empty lines if asked. */
  void skipLines(long count, boolean withComments) throws IOException {
    while (has(1)
        && (line < count || (withComments && "#\r\n".indexOf(buffer[at(position)]) >= 0))) {
      readLine(Long.MAX_VALUE);
    }
  }

  /** Returns what comes next, without consuming it. */
  String sample() throws IOException {
    has(BUFFER_BYTES);
    return new String(buffer, at(position), limit - at(position), UTF_8).replace("\uFEFF", "");
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    int count = advance(length);
    System.arraycopy(buffer, at(position) - count, target, offset, count);
    hasEnded = count == 0 && length > 0;
    return hasEnded ? -1 : count;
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
      lastLineWithNul = b == 0 ? line : lastLineWithNul;
      isBetweenLines = b == '\n' || (b == '\r' && (next == limit || buffer[next] != '\n'));
    }
    position += next - start;
    return next - start;
  }

  private void startLine() throws IOException {
    line++;
    lastLineEnd = position;
    isBetweenLines = false;
    int length = BYTE_ORDER_MARK.length;
    while (has(length)
        && Arrays.equals(buffer, at(position), at(position) + length, BYTE_ORDER_MARK, 0, length)) {
      position += length;
      lastMarkedLine = line;
    }
    lineStart = position;
    rowStart = line == rowLine ? position : rowStart;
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
      throw new IOException("line " + rowLine + " is over the limit of 256 MiB");
    }
    int size = Math.min(MAX_KEPT_BYTES, Math.max(BUFFER_BYTES, (limit - first) / 2 * 3));
    buffer = Arrays.copyOfRange(buffer, first, first + size);
    passed += first;
    limit -= first;
  }
}
