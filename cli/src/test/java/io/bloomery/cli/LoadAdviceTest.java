package io.bloomery.cli;

import static io.bloomery.cli.Outcome.runWithInput;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A file that can be read in two ways is refused, and each flag that the message names loads it.
 */
class LoadAdviceTest extends Loading {
  private static final String PEOPLE = "id,name\n1,Ada\n2,Alan";
  private static final String STRAY = "k\tv\n0\tfirst\n1\t\"open\n2\tmiddle\n3\tclose\"\n4\tz";
  private static final String SENSORS = "# sensors, hall 2\nid,place\ns1,roof";
  private static final String STOCK = "region,sku,qty\nEU,A,1\nUS,B,2\nEU,C,3";
  private static final String TOKENS =
      "id,v,expires_at\na,1,2100-01-01T00:00:00Z\nb,2,2001-01-01T00:00:00Z";
  private static final String WRAPPED =
      "{\"n\":2,\"data\":{\"rows\":[{\"key\":\"a\",\"value\":1},{\"key\":\"b\"}]}}";

  /**
   * The file's name and text, the flags that are refused, the advice, and the rows that it gives.
   */
  static Stream<Arguments> readings() {
    return Stream.of(
        arguments("a", PEOPLE, "", "--format csv", "1\tAda\n2\tAlan\n"),
        arguments("a", PEOPLE, "", "--format csv + --no-header", "1\tAda\n2\tAlan\nid\tname\n"),
        arguments("a", PEOPLE, "", "--format lines", "1,Ada\t\n2,Alan\t\nid,name\t\n"),
        arguments("a", "{\"id\":1}", "", "--format lines", "{\"id\":1}\t\n"),
        arguments("a", "{\"id\":1}", "", "--key id + --whole-row", "1\t{\"id\":1}\n"),
        arguments(
            "a.tsv",
            STRAY,
            "",
            "--no-quotes",
            "0\tfirst\n1\t\"open\n2\tmiddle\n3\tclose\"\n4\tz\n"),
        arguments(
            "a.tsv",
            STRAY,
            "",
            "--quotes",
            "0\tfirst\n1\topen\\x0a2\\x09middle\\x0a3\\x09close\n4\tz\n"),
        arguments("a.tsv", "k\tv\tw\n1\t\"a\n2\tb\"\n", "", "--no-quotes", "1\t\"a\n2\tb\"\n"),
        arguments(
            "a.csv",
            "k,v\n1,\"a\n2,b, c\n3,d\n4,12\"\n",
            "",
            "--quotes",
            "1\ta\\x0a2,b, c\\x0a3,d\\x0a4,12\n"),
        arguments("a.csv", "k,v\n1,\"a\n2\",b\n", "", "--no-quotes", "1\t\"a\n2\"\tb\n"),
        arguments(
            "a.tsv",
            "id\ttitle\n1\t\"Giliap\" returns\n",
            "",
            "--no-quotes",
            "1\t\"Giliap\" returns\n"),
        arguments("a.csv", "id,size\n1,\"5\n2,6\n", "", "--no-quotes", "1\t\"5\n2\t6\n"),
        arguments("a.csv", SENSORS, "", "--comments", "s1\troof\n"),
        arguments("a.csv", SENSORS, "", "--no-comments", "id\tplace\ns1\troof\n"),
        arguments("a.csv", "# 5\" nails, \"all\nid;v\na;1\n", "", "--comments", "a\t1\n"),
        arguments(
            "a.csv", "#code,name\nAD,Andorra\n", "", "--comments + --no-header", "AD\tAndorra\n"),
        arguments(
            "a.csv", "id,v\na,1\n# moved, hall 3\n#\nb,2\n", "", "--comments", "a\t1\nb\t2\n"),
        arguments("a.csv", "id,v\na,1\n#later\nb,2\n", "--no-quotes", "--comments", "a\t1\nb\t2\n"),
        arguments(
            "a.csv", "#\n".repeat(40_000) + "id;v\na;1\n", "--key id", "--comments", "a\t1\n"),
        arguments("a.txt", "a\n# blocked\nb\n", "", "--comments", "a\t\nb\t\n"),
        arguments("a.txt", "a\n# blocked\n", "", "--no-comments", "# blocked\t\na\t\n"),
        arguments("a.csv", STOCK, "", "--key region --value sku", "EU\tC\nUS\tB\n"),
        arguments("a.csv", STOCK, "", "--key sku + --value qty", "A\t1\nB\t2\nC\t3\n"),
        arguments("a.csv", "the id,v,w\na,1,x\na,2,y\n", "", "--key 1 --value v", "a\t2\n"),
        arguments("a.csv", "n,name,x\n1,a,p\n,b,q\n", "", "--key name + --value x", "a\tp\nb\tq\n"),
        arguments(
            "a.csv",
            "a,b\np,q\nx/y,z\nx,y/z\n",
            "--key a --key b",
            "--key-separator |",
            "p|q\t\nx/y|z\t\nx|y/z\t\n"),
        arguments("a.csv", TOKENS, "", "--expires expires_at", "a\t1\n"),
        arguments("a.csv", TOKENS, "", "--expires none", "a\t1\nb\t2\n"),
        arguments("a.csv", "id,v,expiry\na,1,12/27\n", "--key id", "--expires none", "a\t1\n"),
        arguments(
            "a.csv",
            "id,v,expiresAt\na,1,2020-01-31 12:00:00\n",
            "--key id",
            "--expires none",
            "a\t1\n"),
        arguments(
            "a.jsonl",
            "{\"key\":1}\n{\"key\":2,\"Expiry\":\"2001-01-01T00:00:00Z\"}",
            "",
            "--expires Expiry",
            "1\t\n"),
        arguments("a.json", WRAPPED, "", "--array data.rows", "a\t1\nb\t\n"),
        arguments(
            "a.json",
            "{\"all\":[{\"id\":1}]}",
            "--key id --whole-row",
            "--array all",
            "1\t{\"id\":1}\n"),
        arguments(
            "a.jsonl", "{\"user\":{\"id\":7},\"v\":1}", "", "--key user.id + --value v", "7\t1\n"),
        arguments("a.tsv", "a\t1\nb\t2\tx\n", "--no-header", "--columns 3", "a\t1\nb\t2\n"),
        arguments("a.csv", "Staff list,,\n\n" + PEOPLE, "", "--skip 2", "1\tAda\n2\tAlan\n"),
        arguments("a.csv", "Staff,2030\nid,v,w\na,1,2\nb,3,4\n", "", "--skip 1", "a\t1\nb\t3\n"),
        arguments("a.csv", "id,v\n1,Ada,x\n2,Bob,y", "", "--columns 3", "1\tAda\n2\tBob\n"),
        arguments("a.csv", "id,v\na\nb,2", "", "--columns 2", "a\t\nb\t2\n"),
        arguments(
            "a.csv",
            "name\nDoe, Jane\nRoe, Rick",
            "--key name",
            "--delimiter |",
            "Doe, Jane\t\nRoe, Rick\t\n"),
        arguments("a.csv", "word\nword\nz", "", "--no-header --skip 1", "word\t\nz\t\n"),
        arguments("a.csv", "By,Ada\nid,v\na,1", "--key id", "--skip 1", "a\t1\n"),
        arguments("a.csv", "id,expiry,v\na,12/27,1", "", "--value expiry", "a\t12/27\n"),
        arguments("a.csv", "id,expiresAt,v\na,,1", "", "--value v", "a\t1\n"),
        arguments(
            "a.csv",
            "id,v,expiresAt,expiry\na,1,,2001-01-01T00:00:00Z",
            "",
            "--expires expiry",
            ""),
        arguments(
            "a.csv", "A;1,50;z\nC;3,50", "--no-header", "--delimiter ';'", "A\t1,50\nC\t3,50\n"),
        arguments(
            "a.txt", "#f00,red\n#0f0,green", "", "--format lines", "#0f0,green\t\n#f00,red\t\n"),
        arguments("a.csv", "k,v\n\"A\",1\n\"B\" C,2", "", "--no-quotes", "\"A\"\t1\n\"B\" C\t2\n"),
        arguments(
            "a.csv", "k,v,w,x\n1,\"a\n2,b\n3,c\"", "", "--no-quotes", "1\t\"a\n2\tb\n3\tc\"\n"),
        arguments("a.csv", "k,v\n1,\"a,\n2,b\",", "", "--no-quotes", "1\t\"a\n2\tb\"\n"),
        arguments("a.csv", "k,\"v\n1,a\"\n2,b", "", "--no-quotes", "1\ta\"\n2\tb\n"),
        arguments("a.csv", "id,\na,1\n", "", "--key id", "a\t1\n"),
        arguments("a.csv", "k;1,5\nb;2,5\n", "", "--delimiter ';'", "b\t2,5\n"),
        arguments("a.csv", "k;1,5\nb;2,5\n", "", "--delimiter ','", "b;2\t5\n"),
        arguments("a.tsv", "id;name\n1;Ada\n", "", "--delimiter ';'", "1\tAda\n"),
        arguments("a.tsv", "id;name\n1;Ada\n", "", "--delimiter tab", "1;Ada\t\n"),
        arguments(
            "a.csv", "id,v\na,1\n\uFEFFid,v,w\nb,2,3\n", "--key id", "--value v", "a\t1\nb\t2\n"));
  }

  @ParameterizedTest(name = "{index}: {3}")
  @MethodSource("readings")
  void adviceLoadsTheWholeFile(String name, String text, String flags, String advice, String rows)
      throws IOException {
    Outcome refused = load(name, text, words(flags));
    for (String piece : advice.split(" \\+ ", -1)) {
      // Where the choice is the user's, the message names only the flag.
      String flag = piece.split(" ", -1)[0];
      refused.failedWith(piece.matches("--(key|value) \\S+|.* \\|") ? flag : piece);
    }
    assertThat(store).doesNotExist();

    assertThat(load(name, text, words(flags + " " + advice)).status()).isZero();
    assertThat(rows()).isEqualTo(rows);
  }

  private static Object[] words(String flags) {
    return Stream.of(flags.replaceAll("['+]", "").split(" ", -1))
        .filter(word -> !word.isEmpty())
        .toArray();
  }

  @ParameterizedTest
  @CsvSource({
    "windows-1252, windows-1252",
    "x-UTF-16LE-BOM, UTF-16",
    "UTF-16LE, UTF-16LE",
    "UTF-16BE, UTF-16BE"
  })
  void theEncodingThatIsAdvisedLoadsTheFile(String saved, String advised) throws IOException {
    String text = saved.equals("windows-1252") ? "a\té\n" : "a\te\n";
    byte[] bytes = text.getBytes(Charset.forName(saved));
    load("a.txt", bytes).failedWith("--encoding " + advised);
    load("a.txt", bytes, "--encoding", advised).succeeded();
    assertThat(rows()).isEqualTo(text);
  }

  @Test
  void aFirstRowThatIsShortAndIsDataTakesTwoSteps() throws IOException {
    String text = "a,1\nb,2,x\n";
    load("a.csv", text).failedWith("if it is data, add --no-header");
    load("a.csv", text, "--no-header").failedWith("--columns 3");
    load("a.csv", text, "--no-header", "--columns", 3).succeeded();
    assertThat(rows()).isEqualTo("a\t1\nb\t2\n");
  }

  @Test
  void aFileThatIsMendedAsAdvisedLoads() throws IOException {
    load("a.csv", "a,0\nid,v\n", "--key", "id").failedWith("move the header");
    load("a.csv", "id,v\na,0\n", "--key", "id").succeeded();
    load("a.txt", "b\t1\uFEFFc\t2").failedWith("end each with a line end");
    load("a.txt", "b\t1\n\uFEFFc\t2").succeeded();
    assertThat(rows()).isEqualTo("a\t0\nb\t1\nc\t2\n");
  }

  @Test
  void aBadRowDoesNotHideARepeatThatComesAfterIt() throws IOException {
    Path rejects = Files.writeString(temp.resolve("rejects"), "old");
    String text = "region,sku,qty\nEU,A,1\nUS,B,2,oops\nEU,C,3";
    load("a.csv", text).failedWith("line 4", "--key");
    assertThat(load("a.csv", text, "--rejects", rejects).status()).isEqualTo(2);
    assertThat(store).doesNotExist();
    assertThat(rejects).hasContent("old");
  }

  @Test
  void adviceThatWouldLoseRowsOrLeadNowhereIsNotGiven() throws IOException {
    Outcome joined = load("a.csv", "id,v\na,1\n\uFEFFBy,Ada\nid,v\nb,2", "--key", "id");
    joined.failedWith("line 4", "remove the title");
    assertThat(joined.err()).doesNotContain("--skip");
    Outcome nested = load("a.json", "[{\"id\":1,\"parts\":[{\"key\":2}]}]");
    nested.failedWith("--key one of 'id'");
    assertThat(nested.err()).doesNotContain("--array");
  }

  @Test
  void aQuoteThatRunsPastTheLimitLoadsAsData() throws IOException {
    String text = "k,v\nfirst,\"5\n" + ("k," + "v".repeat(1 << 20) + "\n").repeat(17);
    load("a.csv", text, "--key", "k").failedWith("line 2", "over the limit", "--no-quotes");
    assertThat(load("a.csv", text, "--key", "k", "--no-quotes").succeeded().out())
        .contains("Loaded 18 rows");
    assertThat(rows()).startsWith("first\t\"5\nk\tv");
  }

  @Test
  void anObjectThatIsOverTheLimitLoadsByItsArray() throws IOException {
    String row = "{\"key\":1,\"padding\":\"" + "x".repeat(1 << 20) + "\"},";
    String text = "{\"all\":[" + row.repeat(65) + "{\"key\":2}]}";
    load("a.json", text).failedWith("over the limit", "--array");
    assertThat(load("a.json", text, "--array", "all").succeeded().out()).contains("Loaded 66 rows");
    assertThat(rows()).isEqualTo("1\t\n2\t\n");
  }

  @Test
  void aNameInAdviceIsOneWordOfTextToAShell() throws IOException {
    load("a.json", "{\"it's $(x)\":[{\"key\":1}]}").failedWith("--array 'it'\\''s $(x)'");
  }

  @Test
  void anArrayOfRowsIsNeitherAKeyNorARejectedRow() throws IOException {
    load("a.json", WRAPPED, "--key", "data.rows").failedWith("--array data.rows");
    load("a.json", WRAPPED, "--rejects", temp.resolve("rejects")).failedWith("--array data.rows");
  }

  @Test
  void anExpiryThatNoObjectHasIsAMistake() throws IOException {
    String text = "{\"key\":1}\n{\"key\":2,\"end\":\"2001-01-01T00:00:00Z\"}";
    load("a.jsonl", text, "--expires", "ends").failedWith("no object has 'ends'");
    assertThat(store).doesNotExist();
    load("a.jsonl", text, "--expires", "end").warned("already expired");
    assertThat(rows()).isEqualTo("1\t\n");
  }

  @Test
  void aRepeatAtTheEndOfALongFileIsFoundBeforeAnythingIsStored() throws IOException {
    // Too many keys for memory, and more rows than are read ahead.
    String wide = "k".repeat(10_000);
    String text =
        IntStream.range(0, 1000)
            .mapToObj(i -> i + wide + ",v\n")
            .collect(Collectors.joining("", "k,v\n", ""));
    String repeated = text + 900 + wide + ",again\n";
    load("a.csv", repeated).failedWith("line 1002", "also on line 902", "--key");
    assertThat(store).doesNotExist();

    load("a.txt", text + "# end\n", "--delimiter", ",", "--key", "k").failedWith("--comments");
    assertThat(store).doesNotExist();

    runWithInput(repeated, "load", store, "-", "--format", "csv")
        .failedWith("also on line 902", "loaded the first 1,000 rows");

    startAgain();
    Outcome load =
        load("a.csv", text + "bad\nz,v\n", "--rejects", temp.resolve("rejects"), "--json");
    assertThat(load.err()).hasLineCount(1);
    assertThat(load.json("/rowsLoaded")).isEqualTo("1001");
    assertThat(temp.resolve("rejects")).hasContent("k,v\nbad\n");
    load("a.csv", text + "bad\nz,v\n").failedWith("line 1002", "loaded the first 1,000 rows");
  }
}
