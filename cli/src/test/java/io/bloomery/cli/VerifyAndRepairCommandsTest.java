package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyAndRepairCommandsTest {
  @TempDir Path root;
  private Path store;

  @BeforeEach
  void loadTwoTables() {
    store = root.resolve("store");
    assertThat(Outcome.runWithInput("a\t1\nb\t2\n", "load", store, "-").status()).isZero();
    assertThat(Outcome.runWithInput("x\t3\ny\u001b\t4\n", "load", store, "-").status()).isZero();
  }

  @Test
  void anIntactStorePassesAndLosesNothing() {
    assertThat(run("verify", store).succeeded().out()).contains("intact");
    assertThat(run("verify", store, "--json").json("/entries")).isEqualTo("4");
    assertThat(run("repair", store, root.resolve("new")).succeeded().out())
        .contains("Copied 4 keys", "Nothing was lost");
    run("repair", store, root.resolve("new")).failedWith("occupied");
    run("verify", root.resolve("missing")).failedWith("no store");
  }

  @Test
  void damageIsNamedAndTheRestIsSaved() throws IOException {
    Path table = TestStores.files(store, ".sst").get(1);
    TestStores.flipBit(table, 10);

    Outcome verified = run("verify", store);
    assertThat(verified.status()).isEqualTo(2);
    assertThat(verified.out()).contains(table.toString(), "offset 0");
    assertThat(verified.err()).contains("bloomery repair").hasLineCount(1);
    assertThat(run("verify", store, "--json").json("/problems/0/file")).isEqualTo(table.toString());

    assertThat(run("repair", store, root.resolve("new")).succeeded().out())
        .contains("Copied 2 keys", "from 'x' to 'y\\x1b'");
    assertThat(run("repair", store, root.resolve("json"), "--json").json("/losses/0/smallestKey"))
        .isEqualTo("x");
    assertThat(run("get", root.resolve("new"), "b").out()).isEqualTo("2\n");
  }
}
