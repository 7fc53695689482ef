package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.ToolException;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.input.ReaderInputStream;

/** A user's file as {@link Lines} of UTF-8, and what is to be said about them. */
final class InputText {
  static final String NOT_TEXT =
      "not UTF-8 text; name its encoding, as with --encoding windows-1252 or --encoding UTF-16";

  static final String NUL =
      "there is a NUL character in this row; if the file is not in UTF-8, name its encoding, as with --encoding UTF-16LE or --encoding UTF-16BE";

  private static final int BUFFER_BYTES = 64 << 10;

  final String name;
  final Charset charset;
  final Lines lines;

  private final InputStream raw;
  private final long size;
  private final Consumer<String> notes;
  private final Set<String> problems = new HashSet<>();
  private final List<String> warnings = new ArrayList<>();
  private long bytesRead;

  /** Opens the file, or {@code in} for "-". Each warning also goes to {@code notes}. */
  InputText(String file, InputStream in, Charset charset, Consumer<String> notes) {
    this.name = file.equals("-") ? "standard input" : file;
    this.charset = charset;
    this.notes = notes;
    try {
      size = file.equals("-") ? 0 : Files.size(Path.of(file));
      raw = file.equals("-") ? in : Files.newInputStream(Path.of(file));
    } catch (IOException e) {
      throw cannotRead(e);
    }
    try {
      InputStream bytes = Packing.unpacked(new BufferedInputStream(counted(raw), BUFFER_BYTES));
      lines = new Lines(charset.equals(UTF_8) ? bytes : toUtf8(bytes, charset));
    } catch (IOException e) {
      close();
      throw cannotRead(e);
    }
  }

  private static InputStream toUtf8(InputStream bytes, Charset charset) throws IOException {
    return ReaderInputStream.builder()
        .setReader(new InputStreamReader(bytes, charset.newDecoder()))
        .setCharset(UTF_8)
        .get();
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

  /** Checks a row of lines or CSV. In JSON, the syntax keeps out a NUL and a misplaced mark. */
  static void requireText(byte[] row) throws BadRow {
    String text = Escaping.asText(row).orElseThrow(() -> new BadRow(NOT_TEXT));
    // NUL is valid UTF-8, but is how UTF-16 and binary files would slip through as wrong keys.
    if (text.indexOf('\0') >= 0) {
      throw new BadRow(NUL);
    }
    if (text.indexOf('\uFEFF') >= 0) {
      throw new BadRow(
          "a byte-order mark is inside this row; if files were joined, end each with a line end");
    }
  }

  double shareRead() {
    return size == 0 ? Double.NaN : (double) bytesRead / size;
  }

  String at(long line, String problem) {
    return name + ", line " + line + ": " + problem;
  }

  /** Gives a warning, unless an earlier line had the same problem. */
  void warn(long line, String problem) {
    if (problems.add(problem)) {
      warnAgain(line, problem);
    }
  }

  void warnAgain(long line, String problem) {
    warnings.add(at(line, problem));
    notes.accept(at(line, "warning: " + problem));
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  Refusal refusal(long line, String problem) {
    return new Refusal(at(line, problem));
  }

  ToolException cannotRead(IOException cause) {
    return cause instanceof CharacterCodingException
        ? new Refusal(name + " is not " + charset + " text; name another with --encoding")
        : ToolException.cannot("read " + name, cause);
  }

  void close() {
    try {
      raw.close();
    } catch (IOException e) {
      throw ToolException.cannot("close " + name, e);
    }
  }
}
