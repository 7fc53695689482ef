package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.ShellTest.shell;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the shell shows of a store's past: old versions, snapshots, merges and the log. */
class ShellHistoryTest {
  private static final String HISTORY =
      "put ada 1815\nput bob 1\nflush\nsnapshot\nput ada 1852\nput ada 1900\ndelete bob\n";

  @TempDir Path store;

  private static String said(String script, Object... arguments) {
    return shell(script, arguments).succeeded().out().replaceAll(" +", " ");
  }

  @Test
  void entriesListsEveryVersionWithItsPlaceAndItsReaders() {
    assertThat(said(HISTORY + "entries", "--no-compaction"))
        .endsWith(
            """
             4 value 'ada' = '1900' memtable now
             3 value 'ada' = '1852' memtable nobody
             1 value 'ada' = '1815' run 0, 000003.sst s1
             5 deletion 'bob' memtable now
             2 value 'bob' = '1' run 0, 000003.sst s1
            """);
  }

  @Test
  void aMergeKeepsWhatASnapshotFindsUntilItIsClosed() {
    String merged = HISTORY + "compact\n";

    assertThat(said(merged + "get ada --snapshot s1\nscan --snapshot s1\nscan", "--no-compaction"))
        .endsWith("1815\nada\t1815\nbob\t1\nada\t1900\n");
    assertThat(said(merged + "entries", "--no-compaction"))
        .contains("about", "'1815'", "deletion")
        .doesNotContain("'1852'");
    assertThat(said(merged + "snapshot s1 --close\ncompact\nentries", "--no-compaction"))
        .contains("4 entries became 1", "The store now has 1 key")
        .doesNotContain("'1815'", "'bob'");
  }

  @Test
  void aRangeDeletionIsListedAndHidesOnlyFromItsReaders() {
    String script = "put b1 x\nsnapshot old\ndelete --prefix b\nput b2 y\nput c z --ttl 1d\n";

    assertThat(said(script + "entries --prefix b\nentries c\nentries a", "--no-compaction"))
        .containsSubsequence(
            " 2 range deletion 'b' up to 'c' memtable now\n 1 value 'b1' = 'x' memtable old\n 3 value 'b2' = 'y' memtable now\n Sequence",
            "Found by\n 4 value 'c' = 'z', expires ",
            "No entries.");
    assertThat(said(script + "flush\nentries b1 --json", "--no-compaction"))
        .endsWith(
            """
            {"sequence":2,"kind":"range deletion","start":"b","end":"c","table":"000003.sst","foundBy":["now"],"run":0}
            {"sequence":1,"kind":"value","key":"b1","value":"x","table":"000003.sst","foundBy":["old"],"run":0}
            """);
  }

  @Test
  void entriesKeepsToTheKeyspaceAndSaysWhenItIsCutShort() {
    run("put", store, "outside", "1").succeeded();
    Outcome session =
        shell("fill 150\nentries\nput \u001b 1\nentries \u001b", store, "--keyspace", "k");

    assertThat(session.out())
        .contains("'\\x1b' = '1'")
        .doesNotContain("outside", "k\\x00", "\u001b");
    assertThat(session.out().lines().filter(line -> line.contains("'key"))).hasSize(100);
    assertThat(session.err()).contains("more than 100", "--limit");
  }

  @Test
  void mistakesWithSnapshotsAreNamed() {
    Outcome session =
        shell(
            "get a --snapshot s1\nsnapshot s2\nsnapshot s2\nsnapshot now\nsnapshot\nsnapshot\nsnapshot x --close\ncrash\nscan --snapshot s1\nentries a --to b");

    assertThat(session.err().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("line 1", "take one"),
            line -> assertThat(line).contains("line 3", "s2 is open"),
            line -> assertThat(line).contains("line 4", "other than 'now'"),
            line -> assertThat(line).contains("line 7", "s2, s1 and s3"),
            line -> assertThat(line).contains("line 9", "no snapshot 's1'"),
            line -> assertThat(line).contains("line 10", "either"));
    assertThat(session.out()).contains("the end of s2, s1 and s3");
  }

  @Test
  void aCrashShowsTheLogBeingReplayedAndLosesNothing() {
    Outcome session =
        shell("put a 1\nflush\nfill 30\ndelete a\ncrash\ncrash\nput b 2", store, "--no-compaction");

    assertThat(session.succeeded().out().replaceAll(" +", " "))
        .containsSubsequence(
            "1 table, with the writes up to sequence number 1",
            " 2 value 'key6180339' = 'value1'",
            "and 21 more",
            " 32 deletion 'a'",
            "replayed 31 writes, and flushed the result to 0",
            "2 tables, with the writes up to sequence number 32",
            "The log had no writes");
    assertThat(session.err()).isEmpty();
    assertThat(run("scan", store).out()).hasLineCount(31).startsWith("b\t2\n");
    run("verify", store).succeeded();
    assertThat(said("crash\nentries b", store, "--no-compaction"))
        .contains("goes on with it", "'2' memtable");
  }

  @Test
  void aCrashSkipsTheMergeThatACloseWouldRunAndTell() {
    String pile =
        IntStream.rangeClosed(1, 300)
            .mapToObj(i -> "put k" + i * 7919 % 1000 + " " + "v".repeat(20) + i + "\n")
            .collect(Collectors.joining());
    Object[] options = {"--memtable", "1K", "--table", "1K"};

    assertThat(said(pile, options)).contains("11 runs became 1");
    assertThat(said(pile + "crash", options))
        .containsSubsequence("It lists 11 tables", "replayed 22 writes", "12 runs became 1");
  }

  @Test
  void eachMergeNamesItsTablesItsGainAndItsCost() {
    String told = said("put a 1\nput c 1\nflush\nput a 2\nput b 2\nflush\nget a", store);

    String sizes = "(\\d+) B";
    var merge =
        Pattern.compile(
                "Merged 000003.sst and 000005.sst into (\\d+.sst).\n Why: .*\n Gain: for these keys, 2 runs became 1, 4 entries became 3, .*\n Cost: %s read, and %s written.\n Rule: .*gain at %s .* cost at %s"
                    .formatted(sizes, sizes, sizes, sizes))
            .matcher(told);
    assertThat(merge.find()).as(told).isTrue();
    assertThat(store.resolve(merge.group(1))).hasSize(Long.parseLong(merge.group(3)));
    assertThat(
            Pattern.compile("Flushed .* " + sizes)
                .matcher(told)
                .results()
                .mapToLong(flush -> Long.parseLong(flush.group(1)))
                .sum())
        .isEqualTo(Long.parseLong(merge.group(2)));
    assertThat(told).doesNotContain("evel");
  }

  @Test
  void askedForWorkStaysOneLineOfJson() {
    assertThat(said("put a 1\nflush --json\ncompact --json", "--no-compaction").lines())
        .hasSize(2)
        .allMatch(line -> line.startsWith("{"));
  }

  /** The entries that a reader finds must be its rows, through flushes, merges and crashes. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void entriesAgreesWithAModelOfEachReader(long seed) {
    Random random = new Random(seed);
    TreeMap<String, String> now = new TreeMap<>();
    Map<String, Map<String, String>> readers = new LinkedHashMap<>();
    StringBuilder script = new StringBuilder();
    List<String> expected = new ArrayList<>();
    for (int step = 0; step < 300; step++) {
      String key = "k" + (10 + random.nextInt(40));
      int choice = random.nextInt(100);
      if (choice < 65) {
        script.append("put " + key + " v" + step);
        now.put(key, "v" + step);
      } else if (choice < 80) {
        script.append("delete " + key);
        now.remove(key);
      } else if (choice < 84) {
        script.append("delete --prefix " + key.substring(0, 2));
        now.keySet().removeIf(each -> each.startsWith(key.substring(0, 2)));
      } else if (choice < 90) {
        script.append("snapshot at" + step);
        readers.put("at" + step, new TreeMap<>(now));
      } else if (choice < 92) {
        script.append(random.nextBoolean() ? "crash" : "snapshot --close");
        readers.clear();
      } else {
        script.append("entries --json --limit 1000");
        readers.put("now", now);
        readers.forEach(
            (name, rows) -> rows.forEach((k, v) -> expected.add(name + " " + k + " " + v)));
      }
      script.append('\n');
    }

    List<String> found =
        Pattern.compile("\"key\":\"(\\w+)\",\"value\":\"(\\w+)\".*\"foundBy\":\\[(.*)]")
            .matcher(said(script.toString(), "--memtable", "1K"))
            .results()
            .flatMap(
                entry ->
                    Pattern.compile("\\w+")
                        .matcher(entry.group(3))
                        .results()
                        .map(name -> name.group() + " " + entry.group(1) + " " + entry.group(2)))
            .sorted()
            .toList();
    assertThat(found).hasSizeGreaterThan(100).isEqualTo(expected.stream().sorted().toList());
  }
}
