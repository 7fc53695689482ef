package io.bloomery.map;

import static io.bloomery.rig.Fixtures.hex;
import static io.bloomery.rig.Fixtures.hexOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.rig.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bytes of the codecs are stored data, and must stay as the fixture and the page give them. */
class CodecFormatTest {
  private static final Pattern ESCAPE = Pattern.compile("\\\\u(\\p{XDigit}{4})");

  record Row(String name, int number) {}

  @SuppressWarnings("ArrayRecordComponent")
  record Every(
      long id,
      Row row,
      byte[] blob,
      UUID user,
      Instant time,
      Long count,
      Integer rank,
      String note) {}

  /** A codec, and how the fixture spells its values. */
  private record Kind<T>(Codec<T> codec, Function<Iterator<String>, T> parse) {}

  private static final Map<String, Kind<?>> KINDS =
      Map.of(
          "STRING", new Kind<>(Codec.STRING, words -> text(words.next())),
          "BYTES", new Kind<>(Codec.BYTES, words -> hex(inner(words.next()))),
          "LONG", new Kind<>(Codec.LONG, words -> Long.valueOf(words.next())),
          "INTEGER", new Kind<>(Codec.INTEGER, words -> Integer.valueOf(words.next())),
          "UUID", new Kind<>(Codec.UUID, words -> UUID.fromString(words.next())),
          "INSTANT", new Kind<>(Codec.INSTANT, words -> time(words.next())),
          "Row", new Kind<>(Codec.record(Row.class), CodecFormatTest::row),
          "Every", new Kind<>(Codec.record(Every.class), CodecFormatTest::every));

  private static String inner(String word) {
    return word.substring(1, word.length() - 1);
  }

  private static String text(String word) {
    return ESCAPE
        .matcher(inner(word))
        .replaceAll(
            unit -> Matcher.quoteReplacement("" + (char) Integer.parseInt(unit.group(1), 16)));
  }

  private static Instant time(String word) {
    String[] parts = word.split("\\+", -1);
    return Instant.ofEpochSecond(Long.parseLong(parts[0]), Long.parseLong(parts[1]));
  }

  private static Row row(Iterator<String> words) {
    return new Row(text(words.next()), Integer.parseInt(words.next()));
  }

  private static Every every(Iterator<String> words) {
    return new Every(
        Long.parseLong(words.next()),
        row(words),
        hex(inner(words.next())),
        UUID.fromString(words.next()),
        time(words.next()),
        Long.valueOf(words.next()),
        Integer.valueOf(words.next()),
        text(words.next()));
  }

  @Test
  void rowsWithTheFixturesBytesAreReadInOrderAndWrittenAlike(@TempDir Path folder)
      throws IOException {
    List<String[]> lines =
        Files.readAllLines(Path.of("testdata/codecs.txt")).stream()
            .filter(line -> !line.startsWith("#"))
            .map(line -> line.split(" \\| ?", -1))
            .toList();
    assertThat(lines).extracting(line -> line[0]).isSubsetOf(KINDS.keySet());
    try (Store store = Store.open(folder)) {
      KINDS.forEach(
          (name, kind) ->
              check(store, name, kind, lines.stream().filter(l -> l[0].equals(name)).toList()));
    }
  }

  private static <T> void check(Store store, String name, Kind<T> kind, List<String[]> lines) {
    List<T> values = new ArrayList<>();
    StoreMap<T, T> written = StoreMap.of(store, "written", kind.codec, kind.codec);
    for (String[] line : lines) {
      T value = kind.parse.apply(List.of(line[1].split(" ", -1)).iterator());
      values.add(value);
      store.put(hex(hexOf(Fixtures.bytes(name)) + "00" + line[2]), hex(line[2]));
      written.set(value, value);
      assertThat(hexOf(store.keyspace("written").get(hex(line[2])))).isEqualTo(line[2]);
    }
    StoreMap<T, T> stored = StoreMap.of(store, name, kind.codec, kind.codec);
    assertThat(values).as(name).hasSizeGreaterThan(1);
    assertThat(List.copyOf(stored.keySet())).usingRecursiveComparison().isEqualTo(values);
    assertThat(List.copyOf(stored.values())).usingRecursiveComparison().isEqualTo(values);
  }

  @Test
  void thePagesExamplesAreRight() throws IOException {
    String uuid = "00112233-4455-6677-8899-aabbccddeeff";
    String time = "1969-12-31T23:59:59.5Z";
    assertThat(Files.readString(Path.of("docs/codec-format.md")))
        .contains(
            example("\"né\"", Codec.STRING.encode("né")),
            example("-1L", Codec.LONG.encode(-1L)),
            example("1", Codec.INTEGER.encode(1)),
            example("UUID.fromString(\"" + uuid + "\")", Codec.UUID.encode(UUID.fromString(uuid))),
            example("Instant.parse(\"" + time + "\")", Codec.INSTANT.encode(Instant.parse(time))),
            example("new Row(\"a\\0b\", -2)", Codec.record(Row.class).encode(new Row("a\0b", -2))));
  }

  private static String example(String value, byte[] bytes) {
    return "| `" + value + "` | `" + HexFormat.ofDelimiter(" ").formatHex(bytes) + "` |";
  }
}
