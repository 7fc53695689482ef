package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.options.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The commands that only read, beside another process that flushes and merges without pause. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LiveStoreTest {
  private static final int PAIRS = 500;

  @TempDir Path root;
  private Path store;
  private Process writer;

  /** Of each pair of keys, exactly one is there at any moment. Ends with its standard input. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) throws IOException {
      Options churning = Options.builder().memtableBytes(16 << 10).tableBytes(16 << 10).build();
      Store store = Store.open(Path.of(arguments[0]), churning);
      AtomicInteger batches = new AtomicInteger();
      Runnable flip =
          () -> {
            int batch = batches.getAndIncrement();
            int side = batch / PAIRS % 2;
            store.write(
                new WriteBatch()
                    .put(
                        key(batch % PAIRS, side).getBytes(UTF_8),
                        "value".repeat(20).getBytes(UTF_8))
                    .delete(key(batch % PAIRS, 1 - side).getBytes(UTF_8)));
          };
      store.keyspace("config").put("mode".getBytes(UTF_8), "live".getBytes(UTF_8));
      IntStream.range(0, PAIRS).forEach(pair -> flip.run());
      store.flush();
      Thread writes =
          new Thread(
              () -> {
                while (true) {
                  flip.run();
                }
              });
      writes.setDaemon(true);
      writes.start();
      System.out.println("running");
      System.in.read();
      System.out.println(writes.isAlive() && store.stats().backgroundFailures() == 0);
    }
  }

  private static String key(int pair, int side) {
    return "pair" + (1000 + pair) + "/" + side;
  }

  @BeforeEach
  void startWriting() throws IOException {
    store = root.resolve("store");
    writer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Writer.class.getName(),
                store.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    assertThat(writer.inputReader(UTF_8).readLine()).isEqualTo("running");
  }

  @AfterEach
  void theWriterWasNotDisturbed() throws IOException {
    try {
      writer.getOutputStream().close();
      assertThat(writer.inputReader(UTF_8).readLine()).isEqualTo("true");
    } finally {
      writer.destroyForcibly().onExit().join();
    }
  }

  private static void assertHoldsOneOfEachPair(Path folder) {
    assertThat(run("scan", folder, "--prefix", "pair").succeeded().out().lines())
        .extracting(line -> line.substring(0, line.indexOf('/')))
        .hasSize(PAIRS)
        .doesNotHaveDuplicates();
  }

  @Test
  void everyCommandThatOnlyReadsSeesOneMoment() throws IOException {
    Path keys =
        Files.write(
            root.resolve("keys.txt"),
            IntStream.range(0, 2 * PAIRS).mapToObj(i -> key(i / 2, i % 2)).toList());
    for (int round = 0; round < 2; round++) {
      assertHoldsOneOfEachPair(store);
      assertThat(run("export", store).succeeded().out()).hasLineCount(PAIRS + 1);
      assertThat(run("get", store, "mode", "--keyspace", "config").out()).isEqualTo("live\n");
      assertThat(run("keyspaces", store).succeeded().out()).contains("config");
      assertThat(run("compare", store, "--keys", keys).succeeded().out())
          .contains(PAIRS + " found, " + PAIRS + " missing");
      run("compare", store, "--keys", keys, "--prefixes").succeeded();
      run("explain", store, "--prefix", "pair1007/").succeeded();
      run("report", store, "--keys", keys, "--output", root.resolve("report.html")).succeeded();
      run("inspect", store.resolve("MANIFEST")).succeeded();
      for (String command : List.of("stats", "advise", "verify")) {
        run(command, store).succeeded();
      }
      run("checkpoint", store, root.resolve("copy" + round)).succeeded();
      assertHoldsOneOfEachPair(root.resolve("copy" + round));
      run("backup", store, root.resolve("backup")).succeeded();
      assertHoldsOneOfEachPair(root.resolve("backup"));
    }
    run("put", store, "a", "b").failedWith("locked");
    run("repair", store, root.resolve("repaired")).failedWith("locked");
  }
}
