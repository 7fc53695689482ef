package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static io.bloomery.cli.TestStores.bytes;
import static io.bloomery.cli.TestStores.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.options.FilterPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareRangesTest {
  @TempDir static Path store;
  @TempDir Path temp;

  @BeforeAll
  static void fill() {
    TestStores.writeEvenUsers(store, FilterPolicy.bloom(10));
  }

  @Test
  void everyTableAsksItsRangeFilterFromTheFirstRangeOn() {
    String ranges = oddUsers("u%d/,u%<d/z\n", 30) + "u1500/,u1500/z\n";
    Outcome result = compare(store, ranges, "--ranges", "--json").succeeded();

    assertThat(result.number("/found")).isOne();
    assertThat(result.number("/withoutFilters/blockReads")).isGreaterThanOrEqualTo(62);
    assertThat(result.number("/withoutFilters/rangeChecks")).isZero();
    assertThat(result.number("/withFilters/rangeChecks")).isEqualTo(62);
    assertThat(result.number("/withFilters/rangeRejections")).isGreaterThan(50);
    assertThat(result.number("/withFilters/blockReads"))
        .isEqualTo(2 + result.number("/withFilters/rangeFalsePositives"));
    assertThat(result.number("/rangeFilterBytes")).isBetween(1.0, result.number("/filterBytes"));
    String text = compare(store, ranges, "--ranges").out();
    assertThat(text).contains("1 found, 30 empty", "steady state", "bits a key, in 2 tables");
    assertThat(text.lines()).allMatch(line -> line.length() <= 80);
  }

  @Test
  void prefixScansAskRangeFiltersFromTheFirstOn() {
    Outcome result = compare(store, oddUsers("u%d/\n", 400), "--prefixes", "--json").succeeded();
    assertThat(result.number("/withFilters/rangeChecks")).isEqualTo(800);
    assertThat(result.number("/shareSaved")).isGreaterThan(0.9);
  }

  /** Each file has one range that starts at a stored key, and one that ends at it. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a.txt   => u1500/0,u1500/1 ~ u1499/,u1500/0                     =>
          a.csv   => u1500/0,u1500/1 ~ u1499/,u1500/0                     =>
          a.tsv   => u1500/0,u1500/1 ~ ,u1000/0                           =>
          a.csv   => u1500/0\tu1500/1,a,b ~ u1499/,c\tu1500/0             =>
          a       => u1500/0,u1500/1|x ~ u1499/|x,u1500/0                 =>
          a.txt   => start,end ~ u1500/0,u1500/1 ~ u1499/,u1500/0         =>
          a.csv   => n;To;fromKey ~ 1;u1500/1;u1500/0 ~ 2;u1500/0;u1499/  =>
          a.csv   => b,a ~ u1500/1,u1500/0 ~ u1500/0,u1499/               => --key a --value b
          a.csv   => u1500,0,1 ~ u1500,,0                                 => --key 1 --key 2 --value 3
          a.txt   => 75313530302f30,75313530302f31 ~ 00,0x75313030302f30  => --hex
          a.jsonl => {"a":"u1500/0","b":"u1500/1"} ~ {"b":"u1500/0","a":"u1499/"} =>
          a.txt   => {"end":"u1500/1","startBase64":"dTE1MDAvMA=="} ~ {"start":"u1499/","end":"u1500/0"} =>
          """)
  void readsAStartThatIsIncludedAndAnEndThatIsNot(String name, String rows, String flags)
      throws IOException {
    Path file = Files.writeString(temp.resolve(name), rows.replace(" ~ ", "\n"));
    Stream<Object> command = Stream.of("compare", store, "--keys", file, "--ranges", "--json");
    Stream<String> more = flags == null ? Stream.of() : Arrays.stream(flags.split(" ", -1));

    Outcome result = run(Stream.concat(command, more).toArray());

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.number("/lookups")).isEqualTo(2);
    assertThat(result.number("/found")).isOne();
  }

  @Test
  void namesTheLineOfARowThatIsNoRange() {
    compare(store, "a\n", "--ranges").failedWith("line 1", "a start and an end");
    compare(store, "a\tb\nc\nd\n", "--ranges").failedWith("line 2", "a start and an end");
    compare(store, "a,b\n\nc,\n", "--ranges").failedWith("line 3", "no end");
    compare(store, "a,b\nd,c\u001b\n", "--ranges")
        .failedWith("line 2", "the start 'd' is after the end 'c\\x1b'");
    compare(store, "open,close\na,b\n", "--ranges").failedWith("line 1", "add --skip 1");
    compare(store, "00,01\n02,xy\n", "--ranges", "--hex").failedWith("line 2", "'xy' is not hex");
    compare(store, "{\"start\":\"a\"}\n", "--ranges").failedWith("line 1", "no 'end'");
    compare(store, "start,end\n", "--ranges").failedWith("has no ranges");
    compare(store, "a,b\n", "--ranges", "--prefixes").failedWith("only one of");
  }

  @Test
  void saysThatAStoreWithoutFiltersGetsNoRangeFilters() {
    TestStores.writeEvenUsers(temp, FilterPolicy.none());
    assertThat(compare(temp, "u1501/,u1501/z\n", "--ranges").succeeded().out())
        .contains("2 tables got no range filter", "no reads were saved")
        .doesNotContain("steady state");
  }

  @Test
  void commandsThatNeedOnlyKeysLeaveALargeValueUnread() {
    try (Store large = Store.open(temp, TestStores.manual().build())) {
      large.put(bytes("k"), noise(1, 100_000));
      large.flush();
    }
    Outcome result = compare(temp, "a,z\n", "--ranges", "--json").succeeded();
    assertThat(result.number("/found")).isOne();
    assertThat(result.number("/withoutFilters/bytesRead")).isZero();
    assertThat(run("explain", temp, "--prefix", "k", "--json").succeeded().number("/blockReads"))
        .isZero();
  }

  private static Outcome compare(Path folder, String rows, String... flags) {
    Stream<Object> command = Stream.of("compare", folder, "--keys", "-");
    return runWithInput(rows, Stream.concat(command, Arrays.stream(flags)).toArray());
  }

  private static String oddUsers(String pattern, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> String.format(Locale.ROOT, pattern, 1001 + 2 * i))
        .collect(Collectors.joining());
  }
}
