package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static io.bloomery.cli.TestStores.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.StoreWriter;
import io.bloomery.map.Codec;
import io.bloomery.map.StoreMap;
import io.bloomery.options.KeyRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With --keyspace, a command sees what the library's view of that name sees. */
class KeyspaceFlagTest {
  @TempDir Path temp;
  private Path store;

  @BeforeEach
  void writeThreeKeyspacesWithTheSameKeys() {
    store = temp.resolve("store");
    try (Store open = Store.open(store, TestStores.manual().prefixDelimiter((byte) 0, 1).build())) {
      for (String name : List.of("a", "b", "bb")) {
        StoreWriter keyspace = open.keyspace(name);
        List.of("fig", "pear", "plum").forEach(key -> keyspace.put(bytes(key), bytes(name)));
      }
      open.put(bytes("plain"), bytes("outside"));
      open.flush();
    }
  }

  private Outcome inB(String command, Object... rest) {
    return inBWithInput("", command, rest);
  }

  private Outcome inBWithInput(String input, String command, Object... rest) {
    Object[] args = new Object[rest.length + 3];
    System.arraycopy(new Object[] {command, store, "--keyspace=b"}, 0, args, 0, 3);
    System.arraycopy(rest, 0, args, 3, rest.length);
    return runWithInput(input, args);
  }

  @Test
  void theToolLoadsAndReadsAMapOfStrings() {
    inBWithInput("key,value\npêche,🍑\n", "load", "-", "--format=csv").succeeded();
    try (Store open = Store.open(store)) {
      StoreMap<String, String> map = StoreMap.of(open, "b", Codec.STRING, Codec.STRING);
      assertThat(map.keySet()).containsExactly("fig", "pear", "plum", "pêche");
      map.merge("pêche", " mûre", String::concat);
    }
    assertThat(inB("get", "pêche").out()).isEqualTo("🍑 mûre\n");
  }

  @Test
  void theToolAndTheLibraryAgreeOnNestedKeyspaces() {
    inB("put", "--keyspace", "é", "k", "v").succeeded();

    try (Store open = Store.open(store)) {
      assertThat(open.keyspace("b").keyspace("é").get(bytes("k"))).isEqualTo(bytes("v"));
    }
    assertThat(inB("get", "--keyspace", "é", "k", "--json").json("/key")).isEqualTo("k");
    assertThat(inB("get", "--hex", "666967").out()).isEqualTo("b\n");
    assertThat(inB("get", "plain").status()).isEqualTo(1);
  }

  @Test
  void aScanStaysInItsKeyspaceWhateverItsBounds() {
    assertThat(inB("scan").out()).isEqualTo("fig\tb\npear\tb\nplum\tb\n");
    assertThat(inB("scan", "--from", "pear", "--reverse").out()).isEqualTo("plum\tb\npear\tb\n");
    assertThat(inB("scan", "--to", "pear").out()).isEqualTo("fig\tb\n");
    assertThat(inB("scan", "--prefix", "p", "--to", "pl").out()).isEqualTo("pear\tb\n");
    assertThat(inB("export", "--format", "csv", "--limit", 1).out()).endsWith("\nfig,b,\n");
  }

  @Test
  void aDeletionReachesNoOtherKeyspace() {
    inB("delete", "fig").succeeded();
    inB("delete", "--prefix", "pl").succeeded();
    inB("delete", "--prefix", "").failedWith("--prefix is empty");

    assertThat(inB("scan").out()).isEqualTo("pear\tb\n");
    assertThat(run("scan", store).out()).hasLineCount(8);
  }

  @Test
  void anExportLoadsIntoAnotherKeyspace() {
    inB("put", "--hex", "ff00", "binary", "--ttl", "1h").succeeded();
    inB("put", "", "empty").succeeded();
    inB("put", "\\x41", "text").succeeded();
    String exported = inB("export").out();

    runWithInput(exported, "load", store, "-", "--keyspace", "copy").succeeded();

    assertThat(run("export", store, "--keyspace", "copy").out())
        .isEqualTo(exported)
        .hasLineCount(6);
  }

  @Test
  void aBadNameIsRefusedBeforeAStoreIsCreated() {
    Path fresh = temp.resolve("fresh");
    String half = "n".repeat(Store.MAX_KEY_BYTES / 2);

    run("put", fresh, "k", "v", "--keyspace", "").failedWith("--keyspace", "must not be empty");
    run("shell", fresh, "--keyspace", half, "--keyspace", half).failedWith("--keyspace", "limit");
    runWithInput("k\n", "load", fresh, "-", "--escaped", "--keyspace", "a\\x00").failedWith("zero");
    run("put", fresh, "k", "v", "--escaped", "--keyspace", "\\xff").failedWith("UTF-8");
    run("put", fresh, half, "v", "--keyspace", half).failedWith("32,767 bytes in this keyspace");
    assertThat(fresh).doesNotExist();
  }

  @Test
  void aKeyThatTheNameMakesTooLongIsABadRow() throws IOException {
    String tooLong = "k".repeat(Store.MAX_KEY_BYTES - 1) + "\n";
    Path rejects = temp.resolve("rejects");

    inBWithInput("one\n" + tooLong + "two\n", "load", "-", "--rejects", rejects)
        .warned("line 2", "in this keyspace");

    assertThat(Files.readString(rejects)).isEqualTo(tooLong);
    assertThat(inB("scan").out()).hasLineCount(5);
  }

  @Test
  void explainTakesAndShowsKeysWithoutTheName() {
    assertThat(inB("explain", "fig").succeeded().out()).startsWith("get fig ").contains(": 'b'");
    assertThat(inB("explain", "--prefix", "p").out())
        .contains("scan p\n", "Asked only about the keyspace, as 'b\\x00'.", ": 'pear'");
    Outcome range = inB("explain", "--from", "pl", "--json");
    assertThat(List.of(range.json("/from"), range.json("/firstKey"))).containsExactly("pl", "plum");
    assertThat(inB("explain", "--from", "q").status()).isEqualTo(1);
  }

  @Test
  void aBoundOutsideTheKeyspaceIsNotShownAsOneOfItsKeys() throws IOException {
    try (Store open = Store.open(store, TestStores.manual().build())) {
      open.deleteRange(KeyRange.between(bytes("a"), bytes("b\0g")));
      open.keyspace("bb").deleteRange(KeyRange.all());
    }
    List<Path> logs = TestStores.files(store, ".log");

    assertThat(inB("explain", "fig").out())
        .contains("from the keyspace's start up to, but without, 'g'");
    assertThat(inB("explain", "fig", "--json").json("/steps/0/deletedRange/start")).isNull();
    assertThat(run("inspect", logs.get(logs.size() - 1), "--entries", "--keyspace", "b").out())
        .contains("the keyspace's start up to 'g'")
        .hasLineCount(2);
  }

  @Test
  void compareLooksUpKeysPrefixesAndRangesInTheKeyspace() {
    assertThat(inBWithInput("fig\nplain\nplum\n", "compare", "--keys", "-").out())
        .contains("2 found, 1 missing");
    assertThat(inBWithInput("pe\npla\nf\n", "compare", "--keys", "-", "--prefixes").out())
        .contains("2 found, 1 missing");
    assertThat(inBWithInput("e,g\nq,z\nr,s\n", "compare", "--keys", "-", "--ranges").out())
        .contains("'e' up to 'g'", "1 found, 2 empty");
  }

  @Test
  void inspectListsOnlyTheKeyspacesEntries() throws IOException {
    Path table = TestStores.files(store, ".sst").get(0);

    assertThat(run("inspect", table, "--entries", "--keyspace", "b", "--limit", 2).out())
        .contains("'fig' = 'b'", "'pear' = 'b'")
        .hasLineCount(3);
    run("inspect", table, "--keyspace", "b").failedWith("--entries");
  }

  @Test
  void statsListsOnlyTheTablesThatMayHaveTheKeyspace() {
    runWithInput("x\ny\n", "load", store, "-", "--keyspace", "z", "--no-compaction").succeeded();

    Outcome stats = run("stats", store, "--keyspace", "z", "--json");
    assertThat(stats.json("/tableStats/0/smallestKey")).isEqualTo("x");
    assertThat(stats.number("/keyspace/bytes")).isEqualTo(6);
    assertThat(stats.out()).containsOnlyOnce("fileName");
    assertThat(inB("stats", "--json").json("/tableStats/0/smallestKey")).isNull();
  }

  @Test
  void aReportLooksUpKeysOfTheKeyspace() throws IOException {
    Path page = temp.resolve("report.html");

    inB("report", "--output", page).succeeded();
    assertThat(Files.readString(page)).contains("get <code>fig</code>", "is <code>b</code>");

    inBWithInput("plum\n", "report", "--keys", "-", "--output", page).succeeded();
    assertThat(Files.readString(page)).contains("get <code>plum</code>", "is <code>b</code>");
  }

  @Test
  void aCommandsKeyspaceNestsInTheShells() {
    String script = "get fig\nput k v --keyspace in\nfill 1 --keyspace in\nkeyspaces\nget k\n";

    Outcome shell = inBWithInput(script, "shell");

    assertThat(shell.out()).startsWith("b\n").contains("\n  in ");
    assertThat(shell.err()).contains("not found: k");
    assertThat(inB("scan", "--keyspace", "in").out()).isEqualTo("k\tv\nkey6180339\tvalue1\n");
  }
}
