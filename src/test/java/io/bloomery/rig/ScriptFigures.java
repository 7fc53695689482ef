package io.bloomery.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The figures of a line in a script, such as {@code runs=12 active=16M}. */
public final class ScriptFigures {
  private final Map<String, Long> figures = new HashMap<>();

  public ScriptFigures(String line) {
    Pattern.compile("(\\w+)=(-?\\w+)")
        .matcher(line)
        .results()
        .forEach(figure -> figures.put(figure.group(1), amount(figure.group(2))));
  }

  public static long amount(String text) {
    int shift = text.endsWith("M") ? 20 : text.endsWith("K") ? 10 : 0;
    return Long.parseLong(text.replaceFirst("[KM]$", "")) << shift;
  }

  public long take(String name, long otherwise) {
    return Optional.ofNullable(figures.remove(name)).orElse(otherwise);
  }

  public void checkAllTaken() {
    assertThat(figures).as("unknown figures").isEmpty();
  }
}
