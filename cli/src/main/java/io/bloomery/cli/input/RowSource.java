package io.bloomery.cli.input;

import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.ToolException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stream of rows from a user's file. A failure is a {@link ToolException} that says where. */
public abstract class RowSource implements AutoCloseable {
  /** Takes the rows that cannot be stored, each as typed and with the header that it was under. */
  public interface BadRows {
    void add(String problem, byte[] header, byte[] row);
  }

  final InputText text;

  /** Where the row that was last read starts. */
  long line;

  long skipped;
  byte[] header = new byte[0];
  @Nullable Choices choices;

  /** What to do about a repeated key, or null if the last row is meant to win. */
  @Nullable String adviceForRepeats;

  /** If null, the first bad row ends the stream. */
  @Nullable BadRows rejects;

  private String adviceForBadRows = "";

  RowSource(InputText text) {
    this.text = text;
    this.skipped = text.lines.line;
  }

  /** Returns the next row, or null at the end. */
  abstract @Nullable Row read() throws BadRow, IOException;

  /** Returns the text of the row that was just refused, and gets ready for the next. */
  abstract byte[] takeBadRow() throws IOException;

  /** Returns whether the row after a bad one can be found. */
  boolean canGoOn() {
    return true;
  }

  /** For a command that has {@code --rejects}. Takes null if the flag was not given. */
  public void sendBadRowsTo(@Nullable BadRows rejects) {
    this.rejects = rejects;
    adviceForBadRows = "; to set such rows aside, add --rejects FILE";
  }

  /** Returns the next row that can be stored, or null at the end. */
  public final @Nullable Row next() {
    try {
      while (true) {
        try {
          return read();
        } catch (BadRow bad) {
          if (rejects == null || !canGoOn()) {
            String message = text.at(line, bad.problem() + (canGoOn() ? adviceForBadRows : ""));
            throw bad.doubtsTheKeys ? new Refusal(message) : new ToolException(message);
          }
          rejects.add(bad.problem(), header, takeBadRow());
        }
      }
    } catch (IOException e) {
      throw text.cannotRead(e);
    }
  }

  /** Returns whether the keys must all differ, as when nobody chose their column. */
  public boolean needsDistinctKeys() {
    return adviceForRepeats != null;
  }

  /** Takes the key of the last row, which breaks that rule. */
  public Refusal repeatedKey(byte[] key, long earlierLine) {
    return text.refusal(
        line,
        "the key '%s' is also on line %d; %s"
            .formatted(Escaping.brief(key), earlierLine, adviceForRepeats));
  }

  /** Returns the failure for a last row that the caller cannot use. */
  public ToolException unusable(String problem) {
    return new ToolException(text.at(line, problem));
  }

  /** Says where keys and values were taken from, if there was a choice. */
  public Optional<Choices> choices() {
    return Optional.ofNullable(choices);
  }

  /** Returns what to call the source in a message. */
  public String name() {
    return text.name;
  }

  /** Returns the line on which the last row starts. */
  public long line() {
    return line;
  }

  /** Prints a warning about a line, and adds it to {@link #warnings}. */
  public void warn(long at, String problem) {
    text.warnAgain(at, problem);
  }

  public List<String> warnings() {
    return text.warnings();
  }

  /** Returns the rows passed over so far: blank ones, titles, comments and {@code --skip}'s. */
  public long skipped() {
    return skipped;
  }

  /** Returns the share of the file that has been read, or NaN if its size is unknown. */
  public double shareRead() {
    return text.shareRead();
  }

  @Override
  public void close() {
    text.close();
  }
}
