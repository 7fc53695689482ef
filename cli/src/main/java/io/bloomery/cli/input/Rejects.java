package io.bloomery.cli.input;

import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.disk.Permissions;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The file of the rows that could not be read. It has the form of the input, so that it can be
 * mended and loaded, and is no more open than the input.
 */
final class Rejects implements AutoCloseable {
  private static final int MAX_WARNINGS = 10;

  private final @Nullable Path file;
  private final InputText text;
  private OutputStream out = OutputStream.nullOutputStream();
  private boolean isOpen;
  private byte[] writtenHeader = new byte[0];
  private long count;

  /** With no file, the rows are only counted. */
  Rejects(@Nullable Path file, InputText text) {
    this.file = file;
    this.text = text;
  }

  /** Replaces the file. That waits for a row, so that a wrong flag leaves an old file alone. */
  void open() {
    if (isOpen || file == null) {
      return;
    }
    try {
      Permissions.of(List.of(text.path), file).prepareFile(file);
      out = new BufferedOutputStream(Files.newOutputStream(file));
      isOpen = true;
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  void add(long line, String problem, byte[] header, byte[] row) {
    open();
    if (++count <= MAX_WARNINGS) {
      text.warnAgain(line, "rejected: " + problem);
    }
    try {
      if (!Arrays.equals(header, writtenHeader)) {
        writeLine(header);
        writtenHeader = header;
      }
      writeLine(row);
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private void writeLine(byte[] line) throws IOException {
    out.write(line);
    if (line.length == 0 || (line[line.length - 1] != '\n' && line[line.length - 1] != '\r')) {
      out.write('\n');
    }
  }

  long count() {
    return count;
  }

  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private ToolException cannotWrite(IOException cause) {
    return ToolException.cannot("write " + file, cause);
  }
}
