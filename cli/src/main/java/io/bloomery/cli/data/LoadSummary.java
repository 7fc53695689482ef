package io.bloomery.cli.data;

import io.bloomery.cli.input.Row;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.JsonObject;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What became of the rows of a load, and above all of those that the store will not hold. */
final class LoadSummary {
  /** The rows of one doubtful kind. */
  private static final class Tally {
    long count;
    long firstLine;

    void addIf(boolean isOne, long line) {
      if (isOne && count++ == 0) {
        firstLine = line;
      }
    }

    String rows() {
      return count == 1 ? "this row" : Figures.count(count) + " rows, from this one on";
    }
  }

  private final RowSource rows;
  private final RepeatedKeys repeats = new RepeatedKeys();
  private final Tally blank = new Tally();
  private final Tally expired = new Tally();

  LoadSummary(RowSource rows) {
    this.rows = rows;
  }

  void add(Row row) {
    Instant expiry = row.expiresAt();
    repeats.add(row.key());
    blank.addIf(Row.isBlank(row.key()), rows.line());
    expired.addIf(expiry != null && !expiry.isAfter(Instant.now()), rows.line());
  }

  void warn() {
    if (blank.count > 0 && !rows.isExact()) {
      rows.warn(blank.firstLine, "the key is blank in " + blank.rows() + "; check --key");
    }
    if (expired.count > 0) {
      rows.warn(
          expired.firstLine,
          "already expired, and so absent: "
              + expired.rows()
              + "; --expires none ignores the times");
    }
  }

  JsonObject toJson(long loaded) {
    JsonObject json =
        new JsonObject()
            .put("rowsLoaded", loaded)
            .put("rowsSkipped", rows.skipped())
            .put("rowsReplaced", repeats.count())
            .put("rowsReplacedIsEstimate", repeats.isEstimate())
            .put("rowsWithBlankKeys", blank.count)
            .put("rowsExpired", expired.count)
            .put("rowsRejected", rows.rejected());
    rows.choices().ifPresent(choices -> choices.addTo(json));
    return json.putStrings("warnings", rows.warnings());
  }

  List<String> sentences(long loaded, Path store, @Nullable Path rejects) {
    List<String> sentences = new ArrayList<>();
    long skipped = rows.skipped();
    sentences.add(
        "Loaded "
            + Figures.count(loaded, "row")
            + " into "
            + store
            + (skipped == 0
                ? ""
                : ", and skipped " + Figures.count(skipped, "row") + " without data"));
    long replaced = repeats.count();
    if (replaced > 0) {
      String about = repeats.isEstimate() ? "an estimated " : "";
      sentences.add(
          "A later row with the same key replaced %s%s, which leaves %s%s."
                  .formatted(
                      about,
                      Figures.count(replaced, "row"),
                      about,
                      Figures.count(loaded - replaced, "key"))
              + (rows.choices().isPresent() ? " For a key of several parts, repeat --key." : ""));
    }
    if (rows.rejected() > 0) {
      sentences.add("Rejected " + Figures.count(rows.rejected(), "row") + ": see " + rejects + ".");
    }
    rows.choices().ifPresent(choices -> sentences.addAll(choices.sentences()));
    return sentences;
  }
}
