package io.bloomery.cli.text;

import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a command has to say. It describes that once, and never asks if it becomes text or JSON.
 *
 * <p>A method such as {@link #count} makes a figure a field of the JSON, and returns it as people
 * read it, for a sentence or a table. So the two forms cannot disagree. {@code put} is for a field
 * that the text has no room for. Scripts expect a field whatever the text says, so name each figure
 * before choosing the words.
 */
public final class Result {
  private final Terminal terminal;
  private final boolean isJson;
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  private Result(Terminal terminal, boolean isJson) {
    this.terminal = terminal;
    this.isJson = isJson;
  }

  /** Prints the text as it is described, or else one object at the end. */
  public static void print(Terminal terminal, boolean isJson, Consumer<Result> description) {
    Result result = new Result(terminal, isJson);
    description.accept(result);
    if (isJson) {
      terminal.printJson(result.fields);
    }
  }

  /** Turns a heading into a field's name: "Lost, in theory" into {@code lostInTheory}. */
  public static String fieldName(String words) {
    return Pattern.compile("\\W+(\\w)")
        .matcher(words.toLowerCase(Locale.ROOT))
        .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
  }

  /** Adds a line of text, filled in as by {@link String#format}. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  public void say(String format, Object... values) {
    show(out -> out.print(String.format(Locale.ROOT, format, values)));
  }

  public void say(Terminal.Tone tone, String line) {
    show(out -> out.print(tone, line));
  }

  public void say(List<String> lines) {
    show(out -> out.print(lines));
  }

  /** Adds text that is no plain line, or that is too costly to make for nothing. */
  public void show(Consumer<Terminal> text) {
    if (!isJson) {
      text.accept(terminal);
    }
  }

  public String count(String name, long count) {
    put(name, count);
    return Figures.count(count);
  }

  public String count(String name, long count, String noun) {
    put(name, count);
    return Figures.count(count, noun);
  }

  public String size(String name, long bytes) {
    put(name, bytes);
    return Figures.bytes(bytes);
  }

  /** Like {@link #percent}, this gives a dash for a ratio with nothing to divide by. */
  public String decimal(String name, double value, int places) {
    put(name, value);
    return Double.isFinite(value) ? Figures.decimal(value, places) : "–";
  }

  public String percent(String name, double share) {
    put(name, share);
    return Double.isFinite(share) ? Figures.percent(share) : "–";
  }

  public String text(String name, String text) {
    put(name, text);
    return text;
  }

  /** Returns the bytes too, since each command shows keys and values in its own way. */
  public byte[] bytes(String name, byte[] bytes) {
    put(name, bytes);
    return bytes;
  }

  /** Adds an object, whose text goes where this one's does. */
  public Result part(String name) {
    Result part = new Result(terminal, isJson);
    set(name, part.fields);
    return part;
  }

  /** Adds a list with an object for each item. */
  public <T> void each(String name, List<T> items, BiConsumer<Result, T> description) {
    List<Object> list = new ArrayList<>();
    set(name, list);
    for (T item : items) {
      Result part = new Result(terminal, isJson);
      description.accept(part, item);
      list.add(part.fields);
    }
  }

  public Result put(String name, long value) {
    return set(name, value);
  }

  public Result put(String name, OptionalLong value) {
    return set(name, value.isPresent() ? value.getAsLong() : null);
  }

  /** Puts null for NaN. */
  public Result put(String name, double value) {
    return set(name, Double.isFinite(value) ? value : null);
  }

  public Result put(String name, boolean value) {
    return set(name, value);
  }

  public Result put(String name, @Nullable String value) {
    return set(name, value);
  }

  public Result put(String name, List<String> values) {
    return set(name, values);
  }

  /** Puts UTF-8 as a string, and other bytes under the name followed by {@code Base64}. */
  public Result put(String name, byte[] value) {
    return !isJson
        ? this
        : Escaping.asText(value)
            .map(text -> set(name, text))
            .orElseGet(() -> set(name + "Base64", Base64.getEncoder().encodeToString(value)));
  }

  private Result set(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }
}
