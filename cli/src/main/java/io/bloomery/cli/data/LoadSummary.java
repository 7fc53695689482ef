package io.bloomery.cli.data;

import io.bloomery.cli.input.Choices;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Result;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What became of the rows of a load, and above all of those that the store will not show. */
final class LoadSummary {
  private final RowSource rows;
  private final RepeatedKeys repeats = new RepeatedKeys();
  private long blankKeys;
  private long expired;
  private long firstExpiredLine;

  LoadSummary(RowSource rows) {
    this.rows = rows;
  }

  void add(Row row) {
    Instant expiry = row.expiresAt();
    repeats.add(row.key());
    blankKeys += Row.isBlank(row.key()) ? 1 : 0;
    if (expiry != null && !expiry.isAfter(Instant.now()) && expired++ == 0) {
      firstExpiredLine = rows.line();
    }
  }

  void warn() {
    if (expired > 0) {
      rows.warn(
          firstExpiredLine,
          "already expired, and so absent: %s; --expires none ignores the times"
              .formatted(
                  expired == 1 ? "this row" : Figures.count(expired) + " rows, from this one on"));
    }
  }

  void describe(Result result, long loaded, Path store, long rejected, @Nullable Path rejects) {
    String rowsLoaded = result.count("rowsLoaded", loaded, "row");
    String skipped = result.count("rowsSkipped", rows.skipped(), "row");
    result.say(
        "Loaded %s into %s%s",
        rowsLoaded, store, rows.skipped() == 0 ? "" : ", and skipped " + skipped + " without data");

    // Keys that had to differ were all compared, so no estimate is needed.
    long repeated = rows.needsDistinctKeys() ? 0 : repeats.count();
    boolean isEstimate = !rows.needsDistinctKeys() && repeats.isEstimate();
    String replaced = result.count("rowsReplaced", repeated, "row");
    result.put("rowsReplacedIsEstimate", isEstimate);
    if (repeated > 0) {
      String about = isEstimate ? "an estimated " : "";
      result.say(
          "A later row with the same key replaced %s, which leaves %s.%s",
          about + replaced,
          about + Figures.count(loaded - repeated, "key"),
          rows.choices().isPresent() ? " For a key of several parts, repeat --key." : "");
    }

    result.put("rowsWithBlankKeys", blankKeys).put("rowsExpired", expired);
    String rowsRejected = result.count("rowsRejected", rejected, "row");
    if (rejects != null && rejected > 0) {
      result.say("Rejected %s: see %s.", rowsRejected, rejects);
    }
    rows.choices().ifPresent(choices -> describe(result, choices));
    result.put("warnings", rows.warnings());
  }

  private static void describe(Result result, Choices choices) {
    long header = choices.headerLine();
    String value = choices.value();
    String expiry = choices.expiry();
    result
        .put("keyColumns", choices.keys())
        .put("valueColumn", value)
        .put("wholeRow", choices.isWholeRow())
        .put("expiryColumn", expiry)
        .put("columnsLeftOut", choices.leftOut())
        .put("headerLine", header == 0 ? OptionalLong.empty() : OptionalLong.of(header));
    if (header > 0) {
      result.say("Line %d was taken for the header. If it is data, add --no-header.", header);
    }
    result.say(
        "Keys are from %s%s %s, and values %s.",
        choices.noun(),
        choices.keys().size() == 1 ? "" : "s",
        Choices.quoted(choices.keys()),
        value != null
            ? "from " + choices.noun() + " " + Choices.quoted(List.of(value))
            : choices.isWholeRow() ? "are whole rows, as JSON" : "are empty");
    if (expiry != null) {
      result.say("Rows expire at the time in %s.", Choices.quoted(List.of(expiry)));
    }
    if (!choices.leftOut().isEmpty()) {
      result.say(
          "Not stored: %s. Choose one with --value, or keep all with --whole-row.",
          Choices.quoted(choices.leftOut()));
    }
  }
}
