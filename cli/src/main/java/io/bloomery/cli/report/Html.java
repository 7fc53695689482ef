package io.bloomery.cli.report;

import io.bloomery.cli.text.Escaping;
import java.util.Locale;
import java.util.stream.Stream;

/** Builds a page from templates of ours and values that are escaped on their way in. */
final class Html {
  private final StringBuilder markup = new StringBuilder();

  /** Appends {@code template}, with each {@code {}} replaced by the next value as plain text. */
  Html add(String template, Object... values) {
    int from = 0;
    for (Object value : values) {
      int hole = template.indexOf("{}", from);
      markup
          .append(template, from, hole)
          .append(value instanceof Html html ? html.markup : escape(value));
      from = hole + 2;
    }
    markup.append(template, from, template.length()).append('\n');
    return this;
  }

  /** Opens a table that scrolls where it does not fit. */
  void startTable(String label, String... headings) {
    add(
        "<div class=\"scroll\" tabindex=\"0\" role=\"region\" aria-label=\"{}\"><table><thead><tr>",
        label);
    Stream.of(headings).forEach(heading -> add("<th scope=\"col\">{}</th>", heading));
    add("</tr></thead><tbody>");
  }

  void endTable() {
    add("</tbody></table></div>");
  }

  /** Fills a part of a track, which runs from 0 to 1. */
  void box(Tone tone, double start, double end, String title) {
    add(
        "<i class=\"{}\" style=\"left:{}%;width:{}%\" title=\"{}\"></i>",
        tone, 100 * start, 100 * (end - start), title);
  }

  void legend(Tone tone, String meaning) {
    add("<span><i class=\"{}\"></i>{}</span>", tone, meaning);
  }

  /** A double is a coordinate, and is rounded. */
  private static String escape(Object value) {
    String text =
        value instanceof Double number
            ? String.format(Locale.ROOT, "%.2f", number)
            : Escaping.line(value.toString());
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }

  @Override
  public String toString() {
    return markup.toString();
  }
}
