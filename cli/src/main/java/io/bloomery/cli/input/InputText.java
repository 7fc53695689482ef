package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A user's file as lines of UTF-8, and what is to be said about them.
 *
 * <p>Bytes that are not text in the given encoding become NUL, which no reader accepts. The error
 * then comes at the right line, and not wherever a decoder's buffer happened to end.
 */
final class InputText {
  private static final int BUFFER_BYTES = 64 << 10;

  private final String name;
  private final Path path;
  private final Charset charset;
  private final InputStream raw;
  private final Lines lines;
  private final Terminal terminal;

  /** One warning of each kind, by its problem. */
  private final Map<String, String> warnings = new LinkedHashMap<>();

  private long size;
  private long bytesRead;
  private long skippedLines;
  private long lastLineWithNul;

  InputText(String file, Terminal terminal, Charset charset, long skip) {
    this.terminal = terminal;
    this.name = file.equals("-") ? "standard input" : file;
    this.path = Path.of(file);
    this.charset = charset;
    try {
      size = file.equals("-") ? 0 : Files.size(Path.of(file));
      raw = file.equals("-") ? terminal.in() : Files.newInputStream(Path.of(file));
    } catch (IOException e) {
      throw cannotRead(e);
    }
    try {
      InputStream bytes = Packing.unpacked(new BufferedInputStream(counted(raw), BUFFER_BYTES));
      lines = new Lines(charset.equals(UTF_8) ? bytes : new Utf8Stream(decoded(bytes, charset)));
      while (skippedLines < skip && lines.skipLine()) {
        skippedLines++;
      }
    } catch (IOException e) {
      close();
      throw cannotRead(e);
    }
  }

  private static Reader decoded(InputStream bytes, Charset charset) {
    return new InputStreamReader(
        bytes,
        charset
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith("\0"));
  }

  private InputStream counted(InputStream source) {
    return new FilterInputStream(source) {
      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = source.read(bytes, offset, length);
        bytesRead += Math.max(0, count);
        return count;
      }

      /** A named pipe cannot say. */
      @Override
      public int available() {
        return 0;
      }
    };
  }

  /** For standard input, that is no file. */
  Path path() {
    return path;
  }

  Lines lines() {
    return lines;
  }

  /** Returns the remaining lines and then {@code ending}, for a parser. */
  Reader reader(String ending) {
    return new FilterReader(
        decoded(
            new SequenceInputStream(lines, new ByteArrayInputStream(ending.getBytes(UTF_8))),
            UTF_8)) {
      @Override
      public int read(char[] chars, int offset, int length) throws IOException {
        int count = in.read(chars, offset, length);
        for (int i = 0; i < count; i++) {
          if (chars[offset + i] == 0) {
            lastLineWithNul = lines.line();
          }
        }
        return count;
      }
    };
  }

  /** Returns whether all that a reader has had from this line on was text. */
  boolean isTextFrom(long line) {
    return lastLineWithNul < line;
  }

  /**
   * Gives up on the row that is being read. Returns its first line, and goes on from its second.
   */
  byte[] cutRow(boolean withIndented) {
    lastLineWithNul = 0;
    try {
      return lines.cutRow(withIndented);
    } catch (IOException e) {
      throw cannotRead(e);
    }
  }

  void finishLine() {
    try {
      lines.finishLine();
    } catch (IOException e) {
      throw cannotRead(e);
    }
  }

  /** Returns the start of the text, without consuming it. */
  String sample() {
    try {
      return lines.sample();
    } catch (IOException e) {
      throw cannotRead(e);
    }
  }

  String name() {
    return name;
  }

  long skippedLines() {
    return skippedLines;
  }

  long firstLine() {
    return skippedLines + 1;
  }

  double shareRead() {
    return size == 0 ? Double.NaN : (double) bytesRead / size;
  }

  private String place(long line) {
    return name + ", line " + line + ": ";
  }

  /** Prints a warning, unless an earlier line had the same problem. */
  void warn(long line, String problem) {
    warn(problem, line, problem);
  }

  void warn(String kind, long line, String problem) {
    if (!warnings.containsKey(kind)) {
      warnings.put(kind, place(line) + problem);
      terminal.note(place(line) + "warning: " + problem);
    }
  }

  List<String> warnings() {
    return List.copyOf(warnings.values());
  }

  /** Fields are kept as typed, but a space that nobody can see makes every lookup miss. */
  void warnOfSpaces(long line, byte[] field, String what) {
    if (field.length > 0 && (field[0] == ' ' || field[field.length - 1] == ' ')) {
      warn(line, "a space at either end of a " + what + " is part of the " + what);
    }
  }

  ToolException badLine(long line, String problem) {
    return new ToolException(place(line) + problem);
  }

  String notText() {
    return "not "
        + charset
        + " text; name its encoding, as with --encoding windows-1252 or --encoding UTF-16";
  }

  ToolException cannotRead(IOException cause) {
    return ToolException.cannot("read " + name, cause);
  }

  void close() {
    try {
      raw.close();
    } catch (IOException e) {
      throw ToolException.cannot("close " + name, e);
    }
  }
}
