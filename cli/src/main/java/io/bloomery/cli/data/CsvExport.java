package io.bloomery.cli.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.bloomery.Cursor;
import io.bloomery.cli.flags.RowFlags;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import java.io.IOException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints rows as CSV for a spreadsheet, in which every cell stays text. */
final class CsvExport implements AutoCloseable {
  /** What a spreadsheet would run: a sign of a formula at the start, in either width. */
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*+[-=+@＝＋－＠]");

  private static final Pattern NUMBER = Pattern.compile("[-+]\\d++(\\.\\d++)?");

  /** In some countries a spreadsheet splits at these too. */
  private static final QuoteStrategy OTHER_DELIMITERS =
      new QuoteStrategy() {
        @Override
        public boolean quoteValue(int line, int column, String cell) {
          return cell.indexOf(';') >= 0 || cell.indexOf('\t') >= 0;
        }
      };

  private final Terminal terminal;
  private final RowFlags keys;
  private final CsvWriter csv;
  private long changed;

  CsvExport(Terminal terminal, RowFlags keys) {
    this.terminal = terminal;
    this.keys = keys;
    csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(OTHER_DELIMITERS)
            .build(terminal.rawWriter());
    csv.writeRecord("key", "value", "expiresAt");
  }

  void print(Cursor row) {
    csv.writeRecord(
        keyCell(row.key()),
        keys.hasHexValues() ? keys.showValue(row.value()) : cell(row.value()),
        Objects.toString(row.expiresAt(), ""));
  }

  private String keyCell(byte[] key) {
    if (keys.hasHexKeys()) {
      return keys.showKey(key);
    }
    return cell(keys.hasEscapedKeys() ? keys.showKey(key).getBytes(UTF_8) : keys.relative(key));
  }

  private String cell(byte[] bytes) {
    String text = Escaping.asText(bytes).orElse(null);
    String cell =
        text == null
            ? Escaping.lines(bytes)
            : Stream.of(text.split("\r\n", -1))
                .map(line -> Escaping.lines(line.getBytes(UTF_8)))
                .collect(Collectors.joining("\r\n"));
    if (FORMULA.matcher(cell).lookingAt() && !NUMBER.matcher(cell).matches()) {
      cell = "'" + cell;
    }
    changed += cell.equals(text) ? 0 : 1;
    return cell;
  }

  @Override
  public void close() {
    try {
      csv.flush();
    } catch (IOException e) {
      throw ToolException.cannot("write to standard output", e);
    }
    if (changed > 0) {
      terminal.note(
          "warning: changed "
              + Figures.count(changed, "cell")
              + " to stay text, with ' before a formula or \\xNN for a byte; only --format jsonl is exact");
    }
  }
}
