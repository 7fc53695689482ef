package io.bloomery.cli.data;

import io.bloomery.cli.input.Refusal;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a load, read ahead so that a {@link Refusal} comes before anything is stored. The
 * first rows wait in memory. A longer file can be read once more, as a rehearsal; a pipe cannot.
 */
final class CheckedRows implements AutoCloseable {
  private static final long MAX_BYTES_AHEAD = 16 << 20;
  private static final int BYTES_A_ROW = 64;

  private final RowSource rows;
  private final LoadSummary summary;
  private final Terminal terminal;
  private final Queue<Row> ahead = new ArrayDeque<>();
  private final DistinctKeys keys = new DistinctKeys();
  private boolean hasEnded;

  /** The line of the last row that a rehearsal read, or 0. */
  private long linesRehearsed;

  /** What ended the rows that are ahead. Those are stored all the same. */
  private @Nullable ToolException badRow;

  CheckedRows(RowSource rows, LoadSummary summary, Terminal terminal) {
    this.rows = rows;
    this.summary = summary;
    this.terminal = terminal;
  }

  /** Throws if there is nothing to store. Returns whether rows remain that were not looked at. */
  boolean readAhead() {
    try {
      Row row;
      for (long bytes = 0; bytes < MAX_BYTES_AHEAD && (row = read()) != null; ) {
        ahead.add(row);
        bytes += BYTES_A_ROW + row.bytes();
        showProgress(rows, ahead.size());
      }
    } catch (ToolException e) {
      if (e instanceof Refusal || ahead.isEmpty()) {
        throw e;
      }
      badRow = e;
    }
    return badRow == null && !hasEnded;
  }

  /** Reads a second stream of the same file, as far as the load will get. */
  void rehearse(RowSource again) {
    try (DistinctKeys all = new DistinctKeys()) {
      long count = 0;
      for (Row row; (row = nextGoodRow(again)) != null; ) {
        if (again.needsDistinctKeys()) {
          all.add(row.key(), again);
        }
        showProgress(again, ++count);
      }
      linesRehearsed = again.line();
    }
  }

  private static @Nullable Row nextGoodRow(RowSource again) {
    try {
      return again.next();
    } catch (Refusal refusal) {
      throw refusal;
    } catch (ToolException badRow) {
      return null; // The load will stop there too, and say why.
    }
  }

  private void showProgress(RowSource source, long count) {
    if (count % 1000 == 0) {
      terminal.progress(source.shareRead(), Figures.count(count, "row") + " checked");
    }
  }

  /** Returns null at the end. */
  @Nullable Row next() {
    if (!ahead.isEmpty()) {
      return ahead.remove();
    }
    if (badRow != null) {
      throw badRow;
    }
    return hasEnded ? null : read();
  }

  private @Nullable Row read() {
    Row row = rows.next();
    if (row == null) {
      hasEnded = true;
      return null;
    }
    if (rows.needsDistinctKeys() && linesRehearsed > 0 && rows.line() > linesRehearsed) {
      throw new ToolException(rows.name() + " changed while it was being loaded");
    }
    if (rows.needsDistinctKeys() && linesRehearsed == 0) {
      keys.add(row.key(), rows);
    }
    summary.add(row);
    return row;
  }

  @Override
  public void close() {
    keys.close();
  }
}
