package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.TestStores.bytes;
import static io.bloomery.cli.TestStores.key;
import static io.bloomery.cli.TestStores.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomery.Store;
import io.bloomery.options.KeyRange;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyspacesCommandTest {
  @TempDir Path store;

  @Test
  void aSmallKeyspaceHasItsExactSizeInTheLogAndInATable() throws IOException {
    run("put", store, "--keyspace", "users", "ada", "1815");
    run("put", store, "--keyspace", "jobs", "1", "x");
    run("put", store, "plain", "v");
    Map<String, String> files = TestStores.contentsOf(store);

    String inTheLog = run("keyspaces", store).succeeded().out();

    assertThat(inTheLog)
        .startsWith(
            "  Keyspace   Size\n  jobs        7 B\n  users      13 B\nKeys in no keyspace: 6 B\n");
    assertThat(TestStores.contentsOf(store)).isEqualTo(files);
    run("flush", store);
    assertThat(run("keyspaces", store).out()).isEqualTo(inTheLog);
  }

  @Test
  void aLargeKeyspaceCountsItsTablesAndItsLog() {
    try (Store open = Store.open(store)) {
      for (int i = 0; i < 400; i++) {
        open.keyspace("large").put(key(i), noise(i, 1000));
        if (i == 200) {
          open.flush();
        }
      }
    }

    Outcome listed = run("keyspaces", store, "--json");

    assertThat(listed.number("/keyspaces/0/bytes")).isCloseTo(410_000, withinPercentage(10));
    assertThat(listed.json("/keyspaces/0/isEstimate")).isEqualTo("true");
    assertThat(listed.json("/isComplete")).isEqualTo("true");
    assertThat(listed.number("/inNoKeyspace/bytes")).isZero();
  }

  @Test
  void aKeyspaceWithNoLiveRowIsNotListed() {
    try (Store open = Store.open(store)) {
      open.keyspace("deleted").put(key(1), key(1));
      open.keyspace("dropped").put(key(1), key(1));
      open.keyspace("expired").put(key(1), key(1), Instant.EPOCH.plusSeconds(1));
      open.flush();
      open.keyspace("deleted").delete(key(1));
      open.keyspace("dropped").deleteRange(KeyRange.all());
    }

    assertThat(run("keyspaces", store).succeeded().out()).isEqualTo("Found no keyspace.\n");
  }

  @Test
  void aKeyWithNoValidNameIsInNoKeyspace() {
    for (String key : List.of("0061", "0062", "ff0061", "ff".repeat(Store.MAX_KEY_BYTES))) {
      run("put", store, "--hex", key, "").succeeded();
    }

    assertThat(run("keyspaces", store, "--json").number("/inNoKeyspace/bytes"))
        .isEqualTo(7 + Store.MAX_KEY_BYTES);
    assertThat(run("keyspaces", store).out()).startsWith("Found no keyspace.\nKeys in no keyspace");
  }

  @Test
  void everyNameIsPrintedAsTextThatCanBeTyped() {
    List<String> names = List.of("\u001b[31m", " padded ", "\\x41", "tab\t");
    try (Store open = Store.open(store)) {
      names.forEach(name -> open.keyspace("outer").keyspace(name).put(bytes("k"), bytes("v")));
    }

    List<String> printed =
        run("keyspaces", store, "--keyspace", "outer")
            .out()
            .lines()
            .skip(1)
            .limit(names.size())
            .map(line -> line.strip().split(" ", 2)[0])
            .toList();

    assertThat(printed).containsExactly("\\x1b[31m", "\\x20padded\\x20", "\\x5cx41", "tab\\x09");
    for (String name : printed) {
      assertThat(run("get", store, "k", "--escaped", "--keyspace=outer", "--keyspace", name).out())
          .isEqualTo("v\n");
    }
  }

  @Test
  void chanceNamesOfRandomKeysDoNotBuryARealKeyspace() {
    try (Store open = Store.open(store)) {
      for (int i = 0; i < 20_000; i++) {
        open.put(noise(i, 16), new byte[0]);
      }
      open.keyspace("users").put(bytes("ada"), noise(0, 200));
    }

    assertThat(run("keyspaces", store).out())
        .contains("  users ", "smaller keyspaces", "by chance")
        .hasLineCount(27);
    assertThat(run("keyspaces", store, "--all").out()).doesNotContain("smaller keyspaces");
  }

  @Test
  void ofVeryManyKeyspacesTheLargestAreListed() {
    try (Store open = Store.open(store)) {
      for (int i = 0; i < 1003; i++) {
        open.keyspace("n" + (1000 + i)).put(bytes("k"), new byte[i]);
      }
    }

    Outcome listed = run("keyspaces", store, "--json");

    assertThat(listed.json("/keyspaces/0/name")).isEqualTo("n1003");
    assertThat(listed.number("/leftOut/keyspaces")).isEqualTo(3);
    assertThat(listed.number("/leftOut/bytes")).isEqualTo(7 + 8 + 9);
  }
}
