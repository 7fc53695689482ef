package io.bloomery.cli.data;

import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.disk.local.Permissions;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * The file of a load's bad rows. It has the form of the input, so that it can be mended and loaded,
 * and is no more open than the input.
 */
final class Rejects implements RowSource.BadRows, AutoCloseable {
  private static final int MAX_WARNINGS = 10;

  private final Path file;
  private final Path input;
  private final RowSource rows;
  private final ByteArrayOutputStream waiting = new ByteArrayOutputStream();
  private OutputStream out = waiting;
  private byte[] writtenHeader = new byte[0];
  private boolean isOpen;
  private long count;

  Rejects(Path file, Path input, RowSource rows) {
    this.file = file;
    this.input = input;
    this.rows = rows;
  }

  /** Replaces the file. Until then rows wait in memory, so a refusal leaves an old file alone. */
  void open() {
    if (isOpen) {
      return;
    }
    isOpen = true;
    try {
      Permissions.of(List.of(input), file).prepareFile(file);
      out = new BufferedOutputStream(Files.newOutputStream(file));
      waiting.writeTo(out);
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  @Override
  public void add(String problem, byte[] header, byte[] row) {
    if (++count <= MAX_WARNINGS) {
      rows.warn(rows.line(), "rejected: " + problem);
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
    if (!isOpen && waiting.size() > CheckedRows.MAX_BYTES_AHEAD) {
      open();
    }
  }

  private void writeLine(byte[] line) throws IOException {
    out.write(line);
    if (line.length == 0 || (line[line.length - 1] != '\n' && line[line.length - 1] != '\r')) {
      out.write('\n');
    }
  }

  /** Writes out the last rows, and returns how many there were in all. */
  long finish() {
    close();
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
