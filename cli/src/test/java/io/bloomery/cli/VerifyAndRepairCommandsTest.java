package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.engine.ToolDoor;
import io.bloomery.options.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

  @Test
  void theWritesAfterAGapInALogAreNamedAndCanBeListed() throws IOException {
    Path killed = Files.createDirectory(root.resolve("killed"));
    // With no timer, nothing syncs the log.
    Environment noTimer = new Environment(new LocalDisk(), task -> () -> {});
    Store writer = ToolDoor.open(Store.class, store, Options.builder().build(), noTimer);
    for (String key : List.of("lost", "stranded")) {
      writer.put(key.getBytes(UTF_8), new byte[0]);
    }
    for (Path file : TestStores.files(store, "")) {
      Files.copy(file, killed.resolve(file.getFileName()));
    }
    writer.close();
    Path log = TestStores.files(killed, ".log").get(0);
    TestStores.flipBit(log, 22);

    assertThat(run("verify", killed).out()).contains(log.toString(), "gap");
    assertThat(run("put", killed, "later", "1").status()).isZero();
    Outcome verified = run("verify", killed);
    assertThat(verified.status()).isEqualTo(2);
    assertThat(verified.out()).contains(log + ".torn");
    assertThat(run("inspect", log + ".torn", "--entries").warned("gap").out()).contains("stranded");
  }

  @Test
  void inspectShowsASyncMark() throws IOException {
    try (Store open = Store.open(store)) {
      open.put(new byte[1], new byte[1]);
      open.sync();
    }
    Path log = TestStores.files(store, ".log").get(0);
    assertThat(run("inspect", log).succeeded().out()).contains("sync mark");
  }
}
