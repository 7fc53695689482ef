package io.bloomery.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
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
                            "x,\"a\"b",
                            "x,\"open",
                            "café,1",
                            "x,\"two" + end + "lines\",3",
                            "k".repeat(70_000) + ",1")),
                    Arguments.of("a.txt", end, "", "%s\t1", List.of("café", "k".repeat(200_000))),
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
      assertThat(Files.readString(rejects(), ISO_8859_1).strip()).isEqualTo(header + bad);
    }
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
