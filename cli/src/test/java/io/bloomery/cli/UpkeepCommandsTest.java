package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpkeepCommandsTest extends Loading {
  @Test
  void aPrefixIsDeletedAndNothingElse() throws IOException {
    load("a.txt", "a\na/1\na/2\nb/1\n").succeeded();
    run("delete", store, "--prefix", "a/").succeeded();
    run("delete", store, "--prefix", "ff", "--hex").succeeded();
    run("delete", store, "--prefix", "").failedWith("every key");
    run("delete", store, "a", "--prefix", "b").failedWith("either");
    run("delete", store).failedWith("KEY");
    assertThat(rows()).isEqualTo("a\t\nb/1\t\n");
  }

  @Test
  void aCheckpointHasTablesAndLogAndGoesItsOwnWay() throws IOException {
    load("a.txt", "a\n").succeeded();
    run("put", store, "b", "2").succeeded();
    Path copy = temp.resolve("copy");
    Map<String, String> before = TestStores.contentsOf(store);
    run("checkpoint", store, copy).succeeded();
    assertThat(TestStores.contentsOf(store)).isEqualTo(before);

    run("delete", store, "a").succeeded();
    run("checkpoint", store, copy).failedWith("occupied");
    run("checkpoint", store, "").failedWith("NEW_DIR");
    assertThat(run("scan", copy).out()).isEqualTo("a\t\nb\t2\n");
  }

  @Test
  void aFlushMakesATableOnlyIfThereAreRows() {
    run("flush", store).failedWith("no store");
    run("put", store, "a", "1").succeeded();
    assertThat(run("flush", store).succeeded().out()).contains("1 key in 1 table");
    assertThat(run("flush", store, "--json").json("/tables")).isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(ints = {300, 30_000})
  void adviceOnLz4ComesTrue(int rows) throws IOException {
    load(
            "a.txt",
            IntStream.range(0, rows)
                .mapToObj(
                    i ->
                        i
                            + "\t{\"name\":\"user"
                            + i
                            + "\",\"country\":\"Norway\",\"newsletter\":false,\"plan\":\"free\"}\n")
                .collect(Collectors.joining()),
            "--compression",
            "none")
        .succeeded();
    assertThat(run("advise", store).out()).contains("LZ4 would shrink", "--compression lz4");
    double promised = run("advise", store, "--json").number("/tableBytesWithLz4");

    assertThat(run("compact", store, "--compression", "lz4", "--json").number("/tableBytes"))
        .isCloseTo(promised, Percentage.withPercentage(10));
    assertThat(run("advise", store).out()).contains("little or nothing");
  }
}
