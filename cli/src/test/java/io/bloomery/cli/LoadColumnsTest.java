package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys of several parts, whole rows, paths and arrays. */
class LoadColumnsTest extends Loading {
  private static final String STOCK = "region,sku,qty\nEU,A,1\nEU,B,2\nUS,A,3\n";

  @Test
  void aKeyOfTwoColumnsLeavesTheThirdAsTheValue() throws IOException {
    load("a.csv", STOCK, "--key", "region", "--key", "SKU").succeeded();
    assertThat(rows()).isEqualTo("EU/A\t1\nEU/B\t2\nUS/A\t3\n");
    assertThat(
            runWithInput(
                    "sku,region\nA,US\nB,US\n",
                    "compare",
                    store,
                    "--keys",
                    "-",
                    "--key",
                    "region",
                    "--key",
                    "sku",
                    "--json")
                .json("/found"))
        .isEqualTo("1");
  }

  @Test
  void onlyTheLastPartOfAKeyMayHaveTheSeparator() throws IOException {
    load("a.csv", "a,b\nx,y/z\n", "--key", "a", "--key", "b").succeeded();
    assertThat(rows()).isEqualTo("x/y/z\t\n");
    load("a.csv", "a,b\nx:,y\n", "--key", "a", "--key", "b", "--key-separator", "::")
        .failedWith("line 2", "--key-separator");
  }

  @Test
  void partsWithNothingBetweenThemMustStillMakeDifferentKeys() throws IOException {
    Object[] flags = {"--key", "a", "--key", "b", "--key-separator", ""};
    load("a.csv", "a,b\nx,yz\nxy,z\n", flags).failedWith("line 3", "line 2", "--key-separator");
    load("a.jsonl", "{\"a\":1,\"b\":23}\n{\"a\":12,\"b\":3}", flags).failedWith("'123'");
    load("a.csv", "a,b\nx,y\nx,z\n", flags).succeeded();
    assertThat(rows()).isEqualTo("xy\t\nxz\t\n");
  }

  @Test
  void aWholeRowKeepsEveryColumn() throws IOException {
    load("a.csv", "id,n,n,\n007,\"a\"\"b\",é😀,x\n8,c,d\n", "--whole-row").succeeded();
    assertThat(rows())
        .isEqualTo(
            "007\t{\"id\":\"007\",\"n\":\"a\\\"b\",\"n_3\":\"é😀\",\"4\":\"x\"}\n8\t{\"id\":\"8\",\"n\":\"c\",\"n_3\":\"d\"}\n");
    load("a.csv", STOCK, "--whole-row", "--value", "qty").failedWith("only one");
  }

  @Test
  void aWholeObjectIsKeptAsTyped() throws IOException {
    load(
            "a.json",
            "[{\"u\": {\"id\": 1.50}, \"s\": \"\\ud800x\"},\n {\"u\":{\"id\":2}}]",
            "--key",
            "u.id",
            "--whole-row")
        .succeeded();
    assertThat(rows())
        .isEqualTo("1.50\t{\"u\":{\"id\":1.50},\"s\":\"\\uD800x\"}\n2\t{\"u\":{\"id\":2}}\n");
  }

  @Test
  void aPathReachesIntoAFieldThatIsAlsoTheValue() throws IOException {
    load(
            "a.jsonl",
            "{\"n\":1,\"User\":{\"home\":{\"city\":\"Oslo\"},\"email\":\"a@b\"}}",
            "--key",
            "user.home.city",
            "--key",
            "user.email",
            "--value",
            "user")
        .succeeded();
    assertThat(rows()).isEqualTo("Oslo/a@b\t{\"home\":{\"city\":\"Oslo\"},\"email\":\"a@b\"}\n");
  }

  @Test
  void aNameWithADotWinsOverAPath() throws IOException {
    load("a.jsonl", "{\"a\":{\"b\":\"path\"},\"a.b\":\"name\"}", "--key", "a.b").succeeded();
    assertThat(rows()).isEqualTo("name\t\n");
    load("a.jsonl", "{\"a\":1,\"c\":2}", "--key", "a.b").failedWith("no 'a.b'", "'a', 'c'");
  }

  @Test
  void anArrayMayBeEmptyButNotCutShort() throws IOException {
    assertThat(load("a.json", "[ ]", "--json").json("/rowsLoaded")).isEqualTo("0");
    load("a.json", "[{\"key\":1},\n{\"key\":2}").failedWith("cut short", "the first 2 rows");
  }

  @Test
  void aDelimiterAtTheEndOfEachLineChangesNothing() throws IOException {
    load("a.csv", "k,v,\na,1,\n", "--key", "k").succeeded();
    load("a.csv", "k,v,\nb,2,\n", "--whole-row").succeeded();
    assertThat(rows()).isEqualTo("a\t1\nb\t{\"k\":\"b\",\"v\":\"2\"}\n");
  }

  @Test
  void theMissingLastCellsOfAShortRowAreEmpty() throws IOException {
    load("a.csv", "id,v,end\na,1\nb\n", "--whole-row").succeeded();
    load("a.csv", "id,v,end\nc,1\n", "--expires", "end").succeeded();
    load("a.csv", "id,v,end\nd,1\n", "--value", "end").succeeded();
    assertThat(rows())
        .isEqualTo(
            """
            a\t{"id":"a","v":"1","end":""}
            b\t{"id":"b","v":"","end":""}
            c\t1
            d\t
            """);
  }

  @Test
  void aKeyWithOneBlankPartIsStoredAsTyped() throws IOException {
    load("a.csv", "a,b,v\nx,,1\n", "--key", "a", "--key", "b").warned("line 2", "blank");
    assertThat(rows()).isEqualTo("x/\t1\n");
  }

  @Test
  void anExpiryIsNeverTakenForTheValueWhileAnotherColumnIsLeft() throws IOException {
    String time = "2100-01-01T00:00:00Z";
    load("a.csv", "id,name,expiresAt\n1,Ada," + time, "--key", "id").succeeded();
    load("a.csv", "id,expiresAt,name\n2," + time + ",Alan", "--value", "name").succeeded();
    assertThat(run("export", store).out().lines()).hasSize(2).allMatch(row -> row.contains(time));
    load("a.csv", "id,name,expiresAt\n3,Grace,soon", "--key", "id", "--expires", "none")
        .succeeded();
    assertThat(rows()).isEqualTo("1\tAda\n2\tAlan\n3\tGrace\n");
  }

  @Test
  void spacesAroundQuotesAndNamesAreNoData() throws IOException {
    load("a.csv", "id,name,note\nu1, \"Doe, Jane\"\nu2,\" Roe\" ,x").succeeded();
    load("a.csv", "id, name\nu3,Ada\n", "--whole-row").succeeded();
    assertThat(rows()).isEqualTo("u1\tDoe, Jane\nu2\t Roe\nu3\t{\"id\":\"u3\",\"name\":\"Ada\"}\n");
  }

  @Test
  void anArrayIsFoundAtItsPathInEachJoinedFile() throws IOException {
    String page =
        "{\"tags\":[{\"id\":0}],\"data\":{\"rows\":[{\"id\":%d,\"rows\":[{\"id\":9}]}]},\"n\":1}\n";
    String pages = page.formatted(1) + page.formatted(2);
    load("a.json", pages, "--array", "data.row", "--key", "id").failedWith("no array 'data.row'");
    load("a.json", pages, "--array", "Data.Rows", "--key", "id").succeeded();
    assertThat(rows()).isEqualTo("1\t\n2\t\n");
    load("a.json", pages.substring(0, pages.length() - 2), "--array", "data.rows", "--key", "id")
        .failedWith("cut short");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{\"all\":{\"key\":2}}", "{\"all\":[],\"ALL\":[]}", "[{\"all\":[]}]", "7"})
  void aJoinedFileThatLacksTheArrayIsNotPassedOver(String second) throws IOException {
    load("a.json", "{\"all\":[{\"key\":1}]}\n" + second, "--array", "all")
        .failedWith("line 2", "no array 'all'");
    assertThat(store).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"second line", "2;Bob;Paris"})
  void aNoteOrAPieceOfARowIsNoShortRow(String odd) throws IOException {
    load("a.csv", "id,a,b\n1,x,y\n3,x,y\n" + odd, "--whole-row").failedWith("line 4", "1 column");
  }
}
