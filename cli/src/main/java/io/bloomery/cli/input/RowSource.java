package io.bloomery.cli.input;

import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.ToolException;
import java.io.IOException;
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

  /** Where bad rows go. If nowhere, the first ends the stream. */
  @Nullable Rejects rejects;

  /** Whether the command has {@code --rejects}, so that a message may advise it. */
  private boolean offersRejects;

  @Nullable Choices choices;

  /** The line that must come before a rejected row, if any. */
  byte[] header = new byte[0];

  /** What to do about a repeated key, or null if the last row is meant to win. */
  @Nullable String adviceForRepeats;

  boolean mayBeMisread;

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

  /** Takes the value of {@code --rejects}. A rehearsal sets rows aside, but writes none. */
  public void sendRejectsTo(@Nullable Path file, boolean isRehearsal) {
    offersRejects = true;
    rejects = file == null ? null : new Rejects(isRehearsal ? null : file, text);
  }

  /** Returns the next row that can be stored, or null at the end. */
  public final @Nullable Row next() {
    try {
      while (true) {
        try {
          Row row = read();
          if (rejects != null) {
            rejects.open();
          }
          return row;
        } catch (BadRow bad) {
          setAside(bad);
        }
      }
    } catch (IOException e) {
      throw text.cannotRead(e);
    }
  }

  private void setAside(BadRow bad) throws IOException {
    if (rejects != null && canGoOn()) {
      rejects.add(line, bad.problem(), header, takeBadRow());
      return;
    }
    String problem =
        bad.problem()
            + (offersRejects && canGoOn() ? "; to set such rows aside, add --rejects FILE" : "");
    throw bad.doubtsTheKeys
        ? text.refusal(line, problem)
        : new ToolException(text.at(line, problem));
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

  /** Returns whether a late line could show that the early ones were given the wrong keys. */
  public boolean mayBeMisread() {
    return mayBeMisread;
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
    text.warn(at, problem);
  }

  public List<String> warnings() {
    return text.warnings();
  }

  /** Returns the rows passed over so far: blank ones, titles, comments and {@code --skip}'s. */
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
