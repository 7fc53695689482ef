package io.bloomery.cli.input;

import io.bloomery.Store;
import io.bloomery.cli.text.Figures;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Rows from plain text: one key a line, and then optionally a tab and the value. */
final class LineRows extends RowSource {
  private static final int MAX_LINE_BYTES = Store.MAX_KEY_BYTES + Store.MAX_VALUE_BYTES + 3;

  private final Comments comments;
  private final UnaryOperator<byte[]> decodeKey;

  LineRows(InputText text, Comments comments, UnaryOperator<byte[]> decodeKey) {
    super(text);
    this.comments = comments;
    this.decodeKey = decodeKey;
  }

  @Override
  @Nullable Row read() throws BadRow, IOException {
    Lines lines = text.lines;
    for (line = lines.line + 1; lines.readLine(MAX_LINE_BYTES); line++) {
      if (lines.rowBytes() > MAX_LINE_BYTES) {
        throw new BadRow(
            "the key is over the limit of %s, or the value is over the limit of 64 MiB"
                .formatted(Figures.count(Store.MAX_KEY_BYTES, "byte")));
      }
      byte[] typed = lines.row(line);
      if (Row.isBlank(typed) || (comments == Comments.SKIPPED && Comments.hasSign(typed))) {
        skipped++;
        continue;
      }
      if (comments == Comments.UNDECIDED && Comments.looksLikeOne(typed)) {
        throw text.refusal(line, Comments.advice("--comments"));
      }
      InputText.requireText(typed);
      int tab = endOfField(typed, '\t');
      int end = endOfField(typed, '\n');
      byte[] key = Arrays.copyOf(typed, tab);
      if (Row.isBlank(key)) {
        throw new BadRow("the key is blank");
      }
      Row row =
          Row.read(key, decodeKey, Arrays.copyOfRange(typed, Math.min(tab + 1, end), end), null);
      if (Row.hasOuterSpace(key)) {
        text.warn(line, "a space at either end of a key is part of the key");
      }
      return row;
    }
    return null;
  }

  private static int endOfField(byte[] typed, char delimiter) {
    int at = 0;
    while (at < typed.length && typed[at] != delimiter && typed[at] != '\n' && typed[at] != '\r') {
      at++;
    }
    return at;
  }

  @Override
  byte[] takeBadRow() throws IOException {
    return text.lines.cutRow(false);
  }
}
