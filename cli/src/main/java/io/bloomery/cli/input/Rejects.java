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

/**
 * The file of the rows that could not be read. It has the form of the input, so that it can be
 * mended and loaded, and is no more open than the input.
 */
final class Rejects implements AutoCloseable {
  private static final int MAX_WARNINGS = 10;

  private final Path file;
  private final InputText text;
  private final OutputStream out;
  private byte[] writtenHeader = new byte[0];
  private long count;

  Rejects(Path file, InputText text) {
    this.file = file;
    this.text = text;
    try {
      Permissions.of(List.of(text.path()), file).prepareFile(file);
      out = new BufferedOutputStream(Files.newOutputStream(file));
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  void add(long line, String problem, byte[] header, byte[] row) {
    if (++count <= MAX_WARNINGS) {
      text.warn("rejected " + count, line, "rejected: " + problem);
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
