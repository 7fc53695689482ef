package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that could surprise, and yet load as they are meant or stop at the right line. */
class LoadSurprisesTest extends Loading {

  @Test
  void valuesWithCommasAreNoCsv() {
    runWithInput("a\t\"1\" x,2\nb\t3,4\n", "load", store, "-").succeeded();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{ \"value\" : \"1\", \"key\": \"a\" }",
        "\n{\"x\":{\"y\":[]},\"value\":1,\"keyBase64\":\"YQ==\"}",
        "[\n {\"value\":\"1\",\n  \"KEY\":\"a\"}\n]"
      })
  void jsonIsRecognisedWhateverItsOrderAndSpacing(String text) {
    runWithInput(text, "load", store, "-").succeeded();
    assertThat(rows()).isEqualTo("a\t1\n");
  }

  @Test
  void replacedRowsAreCounted() throws IOException {
    String text = "region,sku,qty\nEU,A,1\nEU,B,2\nUS,A,3";
    assertThat(load("a.csv", text, "--key", "region", "--value", "sku").out())
        .contains("Loaded 3 rows", "replaced 1 row, which leaves 2 keys", "Not stored: 'qty'");
    Outcome load = load("a.csv", text, "--key", "region", "--value", "sku", "--json");
    assertThat(load.json("/rowsReplaced")).isEqualTo("1");
    assertThat(load.json("/rowsReplacedIsEstimate")).isEqualTo("false");
    assertThat(load.json("/columnsLeftOut/0")).isEqualTo("qty");
  }

  @Test
  void rowsThatHaveExpiredAreStoredAsTypedWithAWarning() throws IOException {
    Outcome load =
        load("a.csv", "id,v,expiresAt\na,1,\nb,4,2001-01-01T00:00:00Z\n", "--json")
            .warned("line 3", "already expired");
    assertThat(load.json("/rowsExpired")).isEqualTo("1");
    assertThat(load.json("/warnings/0")).contains("--expires none");
    assertThat(rows()).isEqualTo("a\t1\n");
    load("a.csv", "id,v,expiresAt\nb,4,2001-01-01T00:00:00Z\n", "--expires", "none").succeeded();
    assertThat(rows()).endsWith("b\t4\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.jsonl|{\"id\":\"a\",\"value\":\"1\",\"expiresAt\":\"2100-01-01T00:00:00Z\"}",
        "a.csv|'id,value,EXPIRESAT\na,1,2100-01-01 01:00:00+01:00'",
        "a.csv|'id,value,expiresAt\na,1,2100-01-01 01:00:00+01'",
        "a.csv|'id,value,expiresAt\na,1,2099-12-31T22:30:00-0130'"
      })
  void anExpiryHoldsWhateverTheKeyIsCalled(String name, String text) throws IOException {
    load(name, text, "--key", "id", "--value", "value").succeeded();
    assertThat(run("export", store).json("/expiresAt")).isEqualTo("2100-01-01T00:00:00Z");
  }

  @Test
  void aTimeThatIsTheValueIsNoExpiry() throws IOException {
    load("a.csv", "id,expiresAt\na,2001-01-01T00:00:00Z\n").succeeded();
    load(
            "a.jsonl",
            "{\"id\":\"b\",\"expiresAt\":\"2001-01-01T00:00:00Z\"}",
            "--key",
            "id",
            "--value",
            "expiresAt")
        .succeeded();
    assertThat(rows()).hasLineCount(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFFid,v\nb,2\n",
        "\uFEFF\"id\",\"v\"\r\nb,2",
        "\uFEFF\nExported today\nV,ID\n2,b\n"
      })
  void joinedFilesGiveTheRowsOfTwoLoads(String second) throws IOException {
    load("a.csv", "\uFEFFid,v\na,1\n" + second, "--key", "id").succeeded();
    assertThat(rows()).isEqualTo("a\t1\nb\t2\n");
  }

  @Test
  void aJoinedFileNeverLosesRowsOrValuesInSilence() throws IOException {
    load("a.csv", "id,v\n1,a\n\uFEFFcode,v\n2,b\n\uFEFFid,v\n4,d\n", "--key", "id")
        .failedWith("line 3", "'code'");
    load("a.csv", "id,v\na,1\n\uFEFFc,3\n").failedWith("line 3", "one by one");
    assertThat(store).doesNotExist();
    startAgain();
    load("a.csv", "id,name\n1,Ada\nname,id\nAlan,2\n", "--key", "id").succeeded();
    assertThat(rows()).isEqualTo("1\tAda\n2\tAlan\n");
  }

  @Test
  void quotesThatAreKeptAroundAFieldGetAWarning() throws IOException {
    load("a.csv", "id,v\n1,\"ok\"\n3,\"5\" nail\n", "--no-quotes").warned("line 2", "stored too");
    assertThat(rows()).isEqualTo("1\t\"ok\"\n3\t\"5\" nail\n");
  }

  @Test
  void aRowThatStartsWithAHashAndIsLikeTheOthersIsData() throws IOException {
    load("a.csv", "colour,name\n#ff0000,red\n\"# 1\",one\n").succeeded();
    load("a.csv", "#,name\n7,seven\n", "--key", "#").succeeded();
    load("a.txt", "#java\n").succeeded();
    load("a.txt", "# 2\n", "--format", "lines").succeeded();
    assertThat(rows()).isEqualTo("# 1\tone\n# 2\t\n#ff0000\tred\n#java\t\n7\tseven\n");
  }

  @Test
  void aKeyMayRepeatWhereNoOtherColumnCouldBeMeant() throws IOException {
    load("a.csv", "word\na\na\n").succeeded();
    load("a.txt", "b\t1\nb\t2\n").succeeded();
    load("a.jsonl", "{\"key\":\"c\",\"value\":1}\n{\"key\":\"c\",\"value\":2}").succeeded();
    assertThat(rows()).isEqualTo("a\t\nb\t2\nc\t2\n");
  }

  @Test
  void aCommandThatReadsOnlyKeysHasNoDoubtsAboutRepeatsOrTimes() {
    runWithInput("a\n", "load", store, "-").succeeded();
    Outcome compare =
        runWithInput(
            "id,v,expiresAt,expiry\na,1,soon,x\na,2,,\n",
            "compare",
            store,
            "--keys",
            "-",
            "--format",
            "csv",
            "--json");
    assertThat(compare.succeeded().json("/found")).isEqualTo("2");
  }

  @Test
  void marksAreDroppedWithNoHeaderAndInJson() throws IOException {
    load("a.csv", "\uFEFFa,1\n\uFEFF\"b\",2\n", "--no-header").succeeded();
    load("a.jsonl", "\uFEFF{\"key\":\"c\"}\n\uFEFF{\"key\":\"d\"}\n").succeeded();
    assertThat(rows()).isEqualTo("a\t1\nb\t2\nc\t\nd\t\n");
  }

  @Test
  void gzipPartsAreAllReadAndACutOneIsAnError() throws IOException {
    byte[] first = gzip("a\n");
    byte[] second = gzip("b\n");
    byte[] both = ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
    for (int length = first.length + 1; length < both.length; length++) {
      load("a.gz", Arrays.copyOf(both, length)).failedWith("cut short");
    }
    load("a.gz", Arrays.copyOf(both, both.length + 512)).succeeded();
    assertThat(rows()).isEqualTo("a\t\nb\t\n");
  }

  @Test
  void theResultNamesTheHeaderAndItsColumns() throws IOException {
    Outcome load = load("a.tsv", "apple\tred\npeach\tpink", "--json");
    assertThat(
            List.of(
                load.json("/headerLine"), load.json("/keyColumns/0"), load.json("/valueColumn")))
        .containsExactly("1", "apple", "red");
    assertThat(load("a.tsv", "apple\tred\npeach\tpink").out()).contains("--no-header");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{\"key\":\"b\",\"value\":|'value'",
        "{\"key\":\"b\",\"value\":\"cu|cut short",
        "{\"key\":\"b\",\"value\":[|cut short",
        "{\"key\":\"b\",\"score\":NaN}|'score'",
        "{\"key\":\"b\",\"expiresAt\":1893456000}|'expiresAt' is '1893456000', and must be a time",
        "{\"keyBase64\":\"*\"}|'keyBase64' must be",
        "{\"key\":null}|null",
        "oops|not JSON"
      })
  void badJsonIsBlamedOnItsOwnLineInOurWords(String line, String cause) throws IOException {
    load("a.jsonl", "{\"key\":\"a\"}\n" + line + "\n{\"key\":\"c\"}\n{\"key\":\"d\"}\n")
        .failedWith("line 2:", cause, "the first 1 row");
  }

  @ParameterizedTest
  @CsvSource({
    "zip, 504b03041400",
    "xz, fd377a585a00",
    "bzip2, 425a6839314159265359",
    "zstd, 28b52ffd"
  })
  void aPackedFileIsNamedByItsKind(String kind, String start) throws IOException {
    load("a.csv", HexFormat.of().parseHex(start)).failedWith("a " + kind + " file", "unpack");
  }

  @Test
  void anExactNameWins() throws IOException {
    String text = "{\"ID\":\"x\",\"id\":\"a\",\"Id\":\"y\"}";
    load("a.jsonl", text, "--key", "id", "--value", "ID").succeeded();
    assertThat(rows()).isEqualTo("a\tx\n");
    load("a.jsonl", text, "--key", "iD").failedWith("several fields");
  }

  @Test
  void textIsWrittenAsUtf8() throws IOException {
    load(
            "a.jsonl",
            "{\"key\":\"Nguyễn\",\"value\":{\"😀\":\"😀\"}}\n{\"key\":\"z\",\"value\":\"\\u009b\\u202e\\u007f\"}")
        .succeeded();
    assertThat(run("get", store, "Nguyễn").out()).isEqualTo("{\"😀\":\"😀\"}\n");
    assertThat(run("export", store).out()).contains("Nguyễn", "😀", "\\u009B\\u202E\\u007F");
  }
}
