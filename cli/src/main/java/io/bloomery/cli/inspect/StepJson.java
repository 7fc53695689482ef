package io.bloomery.cli.inspect;

import io.bloomery.cli.text.JsonObject;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.internal.filter.FilterProbe;
import io.bloomery.stats.TableStats;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The JSON fields that a step of a get shares with a step of a scan. */
final class StepJson {
  private StepJson() {}

  static JsonObject of(Enum<?> outcome, @Nullable TableStats table, @Nullable FilterProbe probe) {
    JsonObject json = new JsonObject().put("outcome", outcome.name());
    if (table != null) {
      json.put("table", table.fileName()).put("run", table.run()).put("level", table.level());
      PrefixRules.put(json, PrefixRules.of(table));
    }
    if (probe != null) {
      json.put(
          "probe",
          new JsonObject()
              .put("kind", probe.kind().name())
              .put("place", probe.place())
              .put("words", probe.words().stream().map(StepJson::of).toList()));
    }
    return json;
  }

  private static JsonObject of(FilterProbe.Word word) {
    return new JsonObject()
        .put("bits", HexFormat.of().toHexDigits(word.bits()))
        .put("probed", HexFormat.of().toHexDigits(word.probed()))
        .put("passes", word.passes());
  }
}
