package io.bloomery.cli.data;

import io.bloomery.cli.input.Refusal;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a load, read ahead so that a {@link Refusal} comes before anything is stored. The
 * first rows wait in memory. A longer file can be read once more, as a rehearsal; a pipe cannot.
 */
final class CheckedRows implements AutoCloseable {
  static final long MAX_BYTES_AHEAD = 8 << 20;
  private static final int BYTES_A_ROW = 64;

  private final RowSource rows;
  private final Terminal terminal;
  private final Consumer<Row> onRead;
  private final Queue<Row> ahead = new ArrayDeque<>();
  private final DistinctKeys keys = new DistinctKeys();
  private long count;
  private boolean hasEnded;
  private boolean isRehearsed;

  /** The bad row or failed read that ended the rows. Those before it are stored all the same. */
  private @Nullable ToolException stop;

  CheckedRows(RowSource rows, Terminal terminal, Consumer<Row> onRead) {
    this.rows = rows;
    this.terminal = terminal;
    this.onRead = onRead;
  }

  /** Throws if the file is refused, or stops before its first row. */
  void readAhead() {
    Row row;
    for (long bytes = 0; bytes < MAX_BYTES_AHEAD && (row = check()) != null; ) {
      ahead.add(row);
      bytes += BYTES_A_ROW + row.bytes();
    }
    if (stop != null && ahead.isEmpty()) {
      throw stop;
    }
  }

  /** Reads the file again from its start, if rows are left that could still have it refused. */
  void rehearse(Supplier<RowSource> reopen, boolean hasRejects) {
    if (hasEnded) {
      return;
    }
    boolean isWhole = stop == null && readsToTheEnd(reopen, hasRejects);
    // The next try will get past the bad row, and must not find then that these keys were wrong.
    if (!isWhole && !hasRejects && rows.needsDistinctKeys()) {
      readsToTheEnd(reopen, true);
    }
    isRehearsed = true;
  }

  private boolean readsToTheEnd(Supplier<RowSource> reopen, boolean passesBadRows) {
    keys.close();
    try (RowSource again = reopen.get();
        CheckedRows rehearsal = new CheckedRows(again, terminal, row -> {})) {
      again.sendBadRowsTo(passesBadRows ? (problem, header, row) -> {} : null);
      while (rehearsal.check() != null) {
        // Only a refusal matters.
      }
      return rehearsal.hasEnded;
    }
  }

  /** Returns the next row to store, or null at the end. */
  @Nullable Row next() {
    Row row = ahead.isEmpty() ? read() : ahead.remove();
    if (row == null && stop != null) {
      throw stop;
    }
    return row;
  }

  private @Nullable Row check() {
    if (++count % 1000 == 0) {
      terminal.progress(rows.shareRead(), Figures.count(count, "row") + " checked");
    }
    return read();
  }

  private @Nullable Row read() {
    if (hasEnded || stop != null) {
      return null;
    }
    Row row;
    try {
      row = rows.next();
    } catch (Refusal refusal) {
      throw refusal;
    } catch (ToolException e) {
      stop = e;
      return null;
    }
    hasEnded = row == null;
    if (row != null) {
      if (!isRehearsed && rows.needsDistinctKeys()) {
        keys.add(row.key(), rows);
      }
      onRead.accept(row);
    }
    return row;
  }

  @Override
  public void close() {
    keys.close();
  }
}
