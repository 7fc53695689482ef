package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvExportTest extends Loading {
  @Test
  void plainTextLoadsBackAsItWas() {
    run("put", store, "a,b", "say \"hé\"\r\ntwice;", "--ttl", "9d").succeeded();
    run("put", store, "--", "-5", "+1.5").succeeded();
    String exact = run("export", store).out();
    String csv = run("export", store, "--format", "csv").succeeded().out();
    assertThat(csv)
        .startsWith("key,value,expiresAt\n-5,+1.5,\n\"a,b\",\"say \"\"hé\"\"\r\ntwice;\",20");

    startAgain();
    runWithInput(csv, "load", store, "-", "--format", "csv").succeeded();
    assertThat(run("export", store).out()).isEqualTo(exact);
  }

  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\n=1", "＝1"})
  void aFormulaStaysText(String formula) {
    run("put", store, "--", formula, formula).succeeded();
    String csv = run("export", store, "--format", "csv").warned("2 cells").out();
    assertThat(csv.replace("\"", "")).endsWith("\n'" + formula + ",'" + formula + ",\n");
  }

  @Test
  void otherBytesAreSpelledOut() {
    run("put", store, "ff", "1b0d", "--hex", "--hex-values").succeeded();
    assertThat(run("export", store, "--format", "csv").warned("jsonl").out())
        .endsWith("\\xff,\\x1b\\x0d,\n");
    assertThat(run("export", store, "--format", "csv", "--hex", "--hex-values").succeeded().out())
        .endsWith("ff,1b0d,\n");
    run("export", store, "--format", "csv", "--json").failedWith("only one");
  }
}
