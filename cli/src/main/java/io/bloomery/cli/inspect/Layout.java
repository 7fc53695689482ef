package io.bloomery.cli.inspect;

import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.filter.PrefixRule;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The parts of a file and their fields, named as on the format pages. */
final class Layout {
  private static final long UNNUMBERED = -1;

  private record Part(
      String name, long number, long offset, long size, Map<String, Object> fields) {}

  private record JsonOnly(long value) {}

  private final String kind;
  private final List<Part> parts = new ArrayList<>();
  private final OptionalLong version;
  private long omitted;
  private @Nullable CorruptionException firstDamage;

  Layout(String kind, OptionalLong version) {
    this.kind = kind;
    this.version = version;
  }

  /** Starts a part. One that has no place of its own in the file has a size of 0. */
  Layout part(String name, long offset, long size) {
    return part(name, UNNUMBERED, offset, size);
  }

  Layout part(String name, long number, long offset, long size) {
    parts.add(new Part(name, number, offset, size, new LinkedHashMap<>()));
    return this;
  }

  /** Describes one part, or notes its damage so that the others can still be shown. */
  void describe(Runnable part) {
    try {
      part.run();
    } catch (CorruptionException e) {
      firstDamage = firstDamage == null ? e : firstDamage;
      part("damage", 0, 0).field("offset", e.offset());
    }
  }

  void requireIntact() {
    if (firstDamage != null) {
      throw firstDamage;
    }
  }

  /** Adds a number, a key's bytes or some text to the last part. */
  Layout field(String name, Object value) {
    parts.get(parts.size() - 1).fields.put(name, value);
    return this;
  }

  /** Adds a field that only JSON shows: scripts read it, but the file's format no longer has it. */
  Layout jsonField(String name, long value) {
    return field(name, new JsonOnly(value));
  }

  Layout prefixRule(PrefixRule rule) {
    field("prefix length", rule.length());
    if (rule.depth() > 0) {
      field("prefix delimiter", new byte[] {rule.delimiter()});
    }
    return field("prefix depth", rule.depth());
  }

  /** In hex, since many readers of JSON would round a number of 64 bits. */
  Layout identity(long identity) {
    return field("identity", HexFormat.of().toHexDigits(identity));
  }

  /** Starts a part for one range deletion, or for a piece of one. */
  Layout rangeDeletion(long number, RangeTombstone span) {
    return part("range deletion", number, 0, 0)
        .field("start", span.start())
        .field("end", span.end())
        .field("sequence", span.sequence());
  }

  void omit() {
    omitted++;
  }

  void addTo(Result result) {
    result.say(
        Terminal.Tone.STRONG,
        "A "
            + result.text("kind", kind)
            + (version.isPresent() ? ", format version " + version.getAsLong() : ""));
    result.put("version", version).each("parts", parts, Layout::addPart);
    String more = result.count("omitted", omitted);
    if (omitted > 0) {
      result.say("Checked %s more; --limit shows them.", more);
    }
  }

  private static void addPart(Result result, Part part) {
    String heading = result.text("part", part.name);
    if (part.number != UNNUMBERED) {
      result.put("number", part.number);
      heading += " " + part.number;
    }
    if (part.size > 0) {
      heading +=
          ": offset "
              + result.count("offset", part.offset)
              + ", "
              + result.count("size", part.size, "byte");
    }
    result.say(Terminal.Tone.STRONG, heading);
    Columns columns = new Columns("ll");
    part.fields.forEach(
        (words, value) -> {
          String name = Result.fieldName(words);
          if (value instanceof byte[] bytes) {
            columns.row(words, "'" + Escaping.brief(result.bytes(name, bytes)) + "'");
          } else if (value instanceof Number number) {
            columns.row(words, result.count(name, number.longValue()));
          } else if (value instanceof JsonOnly hidden) {
            result.put(name, hidden.value);
          } else {
            columns.row(words, result.text(name, value.toString()));
          }
        });
    result.say(columns.lines());
  }
}
