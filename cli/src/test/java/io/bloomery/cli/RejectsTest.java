package io.bloomery.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** With --rejects, every row ends up either in the store or in the file. */
class RejectsTest extends Loading {
  private Path rejects() {
    return temp.resolve("rejects.txt");
  }

  @Test
  void theAdviceForARaggedRowLosesNothing() throws IOException {
    String text = "id,v\na,1\nbad,row,extra\nb,2";
    Outcome refused = load("a.csv", text);
    refused.failedWith("line 3", "--rejects");
    assertThat(refused.err()).doesNotContain("--skip");

    assertThat(load("a.csv", text, "--rejects", rejects()).warned("line 3", "3 columns").out())
        .contains("Loaded 2 rows", "Rejected 1 row");
    assertThat(rows()).isEqualTo("a\t1\nb\t2\n");
    assertThat(rejects()).hasContent("id,v\nbad,row,extra\n");
  }

  static Stream<Arguments> files() {
    return Stream.of("\n", "\r\n", "\r")
        .flatMap(
            end ->
                Stream.of(
                    Arguments.of(
                        "a.csv",
                        end,
                        "k,v" + end,
                        "%s,1",
                        List.of(
                            "x,1,2",
                            "x",
                            ",1",
                            " ,1",
                            "x,\0",
                            "x,\"a\"b",
                            "x,\"open",
                            "café,1",
                            "x,\"two" + end + "lines\",3",
                            "k".repeat(70_000) + ",1")),
                    Arguments.of(
                        "a.txt",
                        end,
                        "",
                        "%s\t1",
                        List.of("café", "\t1", "x\0", "k".repeat(200_000))),
                    Arguments.of(
                        "a.jsonl",
                        end,
                        "",
                        "{\"key\":\"%s\",\"value\":1}",
                        List.of(
                            "{\"key\":",
                            "{\"key\":\"x",
                            "{\"key\":[",
                            "{\"id\":1}",
                            "[1]",
                            "7",
                            "oops",
                            "{\"key\":NaN}",
                            "{\"key\":\"café\"}",
                            "{\"key\":\"\0\"}",
                            "{\"key\":1,\"expiresAt\":2}"))));
  }

  @ParameterizedTest
  @MethodSource("files")
  void aBadRowTakesNoGoodOneWithIt(
      String name, String end, String header, String form, List<String> badRows)
      throws IOException {
    for (String bad : badRows) {
      startAgain();
      String text =
          header
              + String.join(
                  end, form.formatted("a"), bad, form.formatted("b"), form.formatted("c"));
      Outcome load =
          load(name, text.getBytes(ISO_8859_1), "--rejects", rejects(), "--json")
              .warned("line " + (header.isEmpty() ? 2 : 3) + ":");

      assertThat(rows()).as(bad).isEqualTo("a\t1\nb\t1\nc\t1\n");
      assertThat(load.json("/rowsRejected")).isEqualTo("1");
      assertThat(Files.readString(rejects(), ISO_8859_1).stripTrailing()).isEqualTo(header + bad);
    }
  }

  static Stream<Arguments> rowsThatWouldBeLostOrChanged() {
    String twoParts = "--key a --key b";
    return Stream.of(
        Arguments.of("a.csv", "key,value,expiresAt\n", "tok,x,2020-01-31 12:00:00\n", "", "zone"),
        Arguments.of("a.jsonl", "", "{\"id\":1,\"expiresAt\":1893456000}\n", "--key id", "zone"),
        Arguments.of("a.csv", "id,v\n", ",1\n,2\n", "", "the key is blank"),
        Arguments.of(
            "a.jsonl", "", "{\"id\":\"\"}\n{\"id\":\" \"}\n", "--key id", "the key is blank"),
        Arguments.of("a.csv", "a,b,v\n", ",,1\n", twoParts, "the key is blank"),
        Arguments.of("a.csv", "a,b\n", "x/y,z\n", twoParts, "separator"),
        Arguments.of("a.txt", "", "b\t2\uFEFFc\t3\n", "", "byte-order mark"),
        Arguments.of("a.csv", "id,v\n", "b,\"2\n\uFEFFc\"\n", "", "byte-order mark"),
        Arguments.of("a.txt", "", "é\0\n", "", "a NUL"),
        Arguments.of("a.csv", "id,v\n", "é,\"a\"\0\n", "", "a NUL"),
        Arguments.of("a.jsonl", "", "{\"key\":\"\0\"}\n", "", "a NUL"));
  }

  @ParameterizedTest
  @MethodSource("rowsThatWouldBeLostOrChanged")
  void aRowThatWouldBeLostOrChangedStopsTheLoadOrIsSetAside(
      String name, String header, String bad, String flags, String cause) throws IOException {
    Object[] given = flags.isEmpty() ? new Object[0] : flags.split(" ");
    load(name, header + bad, given)
        .failedWith("line " + (header.isEmpty() ? 1 : 2), cause, "--rejects FILE");
    load(
            name,
            header + bad,
            Stream.concat(Stream.of(given), Stream.of("--rejects", rejects())).toArray())
        .warned(cause);
    assertThat(rows()).isEmpty();
    assertThat(rejects()).content(UTF_8).isEqualTo(header + bad);
  }

  @Test
  void manyBadRowsInALongFileGiveFewWarnings() throws IOException {
    String text =
        IntStream.range(0, 30_000)
            .mapToObj(i -> i % 7 == 0 ? i + ",\"a\"b\n" : i + ",v\n")
            .collect(Collectors.joining("", "k,v\n", ""));
    Outcome load = load("a.csv", text, "--rejects", rejects(), "--json");

    assertThat(load.err()).hasLineCount(10);
    assertThat(load.number("/rowsRejected") + load.number("/rowsLoaded")).isEqualTo(30_000);
    assertThat(Files.readAllLines(rejects())).hasSize(1 + 4286).endsWith("29995,\"a\"b");
    load("b.csv", Files.readAllBytes(rejects()), "--no-quotes").succeeded();
    assertThat(rows()).hasLineCount(30_000);
  }

  @Test
  void anArrayLosesItsBadObjectsAndEndsAtBadSyntax() throws IOException {
    load("a.json", "[{\"key\":1}, {\"id\": 2}, 3, {\"key\":4}]", "--rejects", rejects())
        .warned("no 'key'");
    assertThat(rows()).isEqualTo("1\t\n4\t\n");
    assertThat(rejects()).hasContent("{\"id\":2}\n3\n");
    load("a.json", "[{\"key\":1}, {\"key\" 2}]", "--rejects", rejects()).failedWith("not JSON");
  }

  @Test
  void aCleanLoadLeavesNoRejectsOfAnEarlierOne() throws IOException {
    Files.writeString(rejects(), "old");
    load("a.txt", "a\n", "--rejects", rejects()).succeeded();
    assertThat(rejects()).isEmptyFile();
  }

  @Test
  void neitherTheInputNorTheStoreIsOverwritten() throws IOException {
    load("a.txt", "a\n", "--rejects", temp.resolve("./a.txt")).failedWith("being loaded");
    assertThat(temp.resolve("a.txt")).hasContent("a");
    load("a.txt", "a\n", "--rejects", store).failedWith("outside");
    load("a.txt", "a\n").succeeded();
    load("a.txt", "a\n", "--rejects", store.resolve("MANIFEST")).failedWith("outside");
    load("a.txt", "b\n", "--rejects", temp.resolve("no/such")).failedWith("cannot write");
    assertThat(rows()).isEqualTo("a\t\n");
  }

  @Test
  void anIndentedObjectIsRejectedWhole() throws IOException {
    String bad = "{\n \"key\":\"a\",\n \"n\":NaN,\n \"friends\":[\n  {\"key\":\"b\"}\n ]\n}\n";
    load(
            "a.jsonl",
            "{\"key\":\"b\",\"value\":1}\n" + bad + "{\"key\":\"c\"}",
            "--rejects",
            rejects())
        .warned("line 2");
    assertThat(rows()).isEqualTo("b\t1\nc\t\n");
    assertThat(rejects()).hasContent(bad);
  }

  @Test
  void aWrongFlagLeavesAnOldFileAlone() throws IOException {
    Files.writeString(rejects(), "old");
    load("a.csv", "id,v\n1,a\n", "--key", "nope", "--rejects", rejects()).failedWith("'nope'");
    assertThat(rejects()).hasContent("old");
  }

  @Test
  void quotesThatRunOnInEveryRowEndTheLoad() throws IOException {
    Outcome load =
        load(
            "a.csv",
            "id,v\n" + ("a".repeat(200) + "\",\"b\n").repeat(30_000),
            "--delimiter",
            ",",
            "--rejects",
            rejects());
    assertThat(load.err()).contains("too many quotes");
    assertThat(load.status()).isEqualTo(2);
  }
}
