package io.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** For tests of what a report says, which need no browser. */
final class ReportText {
  private ReportText() {}

  /** Reports on a store, beside its folder, with these lines for keys unless there are none. */
  static String of(Path store, String keys, Object... flags) throws IOException {
    Path page = store.resolveSibling("page.html");
    Stream<Object> command =
        keys.isEmpty()
            ? Stream.of("report", store, "-o", page)
            : Stream.of("report", store, "-o", page, "--keys", "-");
    Outcome.runWithInput(keys, Stream.concat(command, Stream.of(flags)).toArray()).succeeded();
    return in(page);
  }

  /** Returns the page's words, with one space in place of any markup. */
  static String in(Path page) throws IOException {
    String html = Files.readString(page);
    return html.substring(html.indexOf("<main>"), html.indexOf("</main>"))
        .replaceAll("</?code>", "")
        .replaceAll("(<[^>]*>|\\s)+", " ")
        .replace("&#39;", "'");
  }

  /** Returns the first match of a pattern, which the text must have. */
  static Matcher find(String text, String pattern) {
    Matcher match = Pattern.compile(pattern).matcher(text);
    assertThat(match.find()).as("%s in %s", pattern, text).isTrue();
    return match;
  }
}
