package io.bloomery.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual's links alive: to files, to headings, and to the methods that they name. */
class DocLinksTest {
  private static final Pattern LINK =
      Pattern.compile("\\[([^\\]]*(?:\\][^\\](]*`)?)\\]\\((?!https?:)([^)#]*)#?([^)]*)\\)");
  private static final Pattern METHOD = Pattern.compile("`\\w+\\.(\\w+)`");

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(Path.of("docs"))) {
      return Stream.concat(
              Stream.of(
                  Path.of("README.md"), Path.of("CHANGELOG.md"), Path.of("sstable-format.md")),
              docs.filter(file -> file.toString().endsWith(".md")))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsSomewhere(Path page) throws IOException {
    for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
      Path target = link.group(2).isEmpty() ? page : page.resolveSibling(link.group(2));
      assertThat(target).as(link.group()).exists();
      if (!link.group(3).isEmpty()) {
        assertThat(anchorsOf(target)).as(link.group()).contains(link.group(3));
      }
      Matcher method = METHOD.matcher(link.group(1));
      if (method.matches() && target.toString().endsWith(".java")) {
        assertThat(Files.readString(target))
            .as(link.group())
            .containsPattern("[\\w\\]>] " + method.group(1) + "\\(");
      }
    }
  }

  @Test
  void theTourIsAmongThemWithItsLinksToTheSource() throws IOException {
    assertThat(pages()).contains(Path.of("docs/tour.md"));
    assertThat(
            LINK.matcher(Files.readString(Path.of("docs/tour.md")))
                .results()
                .filter(link -> METHOD.matcher(link.group(1)).matches()))
        .hasSizeGreaterThan(5);
  }

  private static List<String> anchorsOf(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line ->
                line.replaceFirst("#+ ", "")
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\w -]", "")
                    .replace(' ', '-'))
        .toList();
  }
}
