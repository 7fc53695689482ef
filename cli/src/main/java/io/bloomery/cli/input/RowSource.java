package io.bloomery.cli.input;

import io.bloomery.cli.text.ToolException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stream of rows from a user's file. A failure is a {@link ToolException} that says where. */
public abstract class RowSource implements AutoCloseable {
  final InputText text;

  /** Where the row that was last read starts. */
  long line;

  long skipped;
  private @Nullable Path rejectsFile;
  private @Nullable Rejects rejects;
  private String advice = "";

  RowSource(InputText text) {
    this.text = text;
    this.skipped = text.skippedLines();
  }

  /** Returns the next row, or null at the end. */
  abstract @Nullable Row read() throws BadRow;

  /** Returns the text of the row that was just refused, and gets ready for the next. */
  abstract byte[] takeBadRow();

  /** Returns the line that must come before a rejected row, if any. */
  byte[] header() {
    return new byte[0];
  }

  /** Takes the value of {@code --rejects}, for a command that has that flag. */
  void sendRejectsTo(@Nullable Path file) {
    rejectsFile = file;
    advice = "; to set such rows aside, add --rejects FILE";
  }

  /** It is opened only once a row has been read, so that a wrong flag leaves an old file alone. */
  private @Nullable Rejects rejects() {
    if (rejects == null && rejectsFile != null) {
      rejects = new Rejects(rejectsFile, text);
    }
    return rejects;
  }

  /** Returns the next row that can be stored, or null at the end. */
  public final @Nullable Row next() {
    while (true) {
      try {
        Row row = read();
        rejects();
        if (row != null && !isExact() && (hasMark(row.key()) || hasMark(row.value()))) {
          warn(
              line,
              "a byte-order mark is inside this row; if files were joined, the first lacks its last line end");
        }
        return row;
      } catch (BadRow bad) {
        Rejects file = canGoOn() ? rejects() : null;
        if (file == null) {
          throw text.badLine(line, bad.problem() + (canGoOn() ? advice : ""));
        }
        file.add(line, bad.problem(), header(), takeBadRow());
      }
    }
  }

  private static boolean hasMark(byte[] field) {
    for (int at = 2; at < field.length; at++) {
      if (field[at] == (byte) 0xBF
          && field[at - 1] == (byte) 0xBB
          && field[at - 2] == (byte) 0xEF) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the row after a bad one can be found. */
  boolean canGoOn() {
    return true;
  }

  /**
   * Returns whether the rows are as {@code export} writes them, where any key is meant as it is.
   */
  public boolean isExact() {
    return false;
  }

  /** Says where keys and values were taken from, if there was a choice. */
  public Optional<Choices> choices() {
    return Optional.empty();
  }

  /** Returns what to call the source in a message. */
  public String name() {
    return text.name();
  }

  /** Returns the line on which the last row starts. */
  public long line() {
    return line;
  }

  /** Prints a warning about a line, and adds it to {@link #warnings}. */
  public void warn(long at, String problem) {
    text.warn(at, problem);
  }

  public List<String> warnings() {
    return text.warnings();
  }

  /** Returns the rows passed over so far: blank ones, titles, and those of {@code --skip}. */
  public long skipped() {
    return skipped;
  }

  public long rejected() {
    return rejects == null ? 0 : rejects.count();
  }

  /** Returns the share of the file that has been read, or NaN if its size is unknown. */
  public double shareRead() {
    return text.shareRead();
  }

  @Override
  public void close() {
    try {
      if (rejects != null) {
        rejects.close();
      }
    } finally {
      text.close();
    }
  }
}
