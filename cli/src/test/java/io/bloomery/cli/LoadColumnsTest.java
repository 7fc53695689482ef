package io.bloomery.cli;

import static io.bloomery.cli.Outcome.runWithInput;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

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
  void aSeparatorInsideAPartGetsAWarning() throws IOException {
    String text = "a,b\nx/y,z\nx,y/z\n";
    load("a.csv", text, "--key", "a", "--key", "b").warned("line 2", "--key-separator");
    startAgain();
    load("a.csv", text, "--key", "a", "--key", "b", "--key-separator", "::").succeeded();
    assertThat(rows()).isEqualTo("x/y::z\t\nx::y/z\t\n");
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
  void aShortRowIsAnErrorIfAColumnInUseIsMissing() throws IOException {
    load("a.csv", "id,v,end\na,1\n", "--whole-row").failedWith("line 2", "2 columns");
    load("a.csv", "id,v,end\na,1\n", "--expires", "end").failedWith("line 2", "2 columns");
  }

  @Test
  void aBlankPartOfAKeyGetsAWarning() throws IOException {
    load("a.csv", "a,b,v\n,,1\n", "--key", "a", "--key", "b").warned("line 2", "blank");
  }
}
