package io.bloomery.benchmarks.ycsb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.benchmarks.engine.Defaults;
import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import site.ycsb.Client;

/** Runs YCSB's client on one store under {@code directory}, in a new JVM each time. */
record ClientRunner(EngineKind engine, Path directory, long records) {
  private static final long POLL_MILLIS = 20;

  void load() {
    ClientOutput output =
        launch("-load", Map.of(TimedWorkload.WARM_UP, "0", "operationcount", "0"));
    if (output.number("[INSERT], Return=OK, ") != records) {
      throw ClientOutput.failure("did not load " + records + " records", output.lines());
    }
  }

  /** Returns operations a second, timed after a warm-up of as many operations. */
  double time(Mix mix, long operations) {
    Map<String, String> properties = new HashMap<>(mix.properties());
    properties.put(TimedWorkload.WARM_UP, Long.toString(operations));
    properties.put("operationcount", Long.toString(2 * operations));
    return operations * 1e9 / launch("-t", properties).number(TimedWorkload.NANOS_LINE);
  }

  private ClientOutput launch(String phase, Map<String, String> properties) {
    try {
      Files.createDirectories(store());
      ClientOutput output = execute(command(phase, properties));
      settle();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while YCSB ran", e);
    }
  }

  private List<String> command(String phase, Map<String, String> ofPhase) {
    Map<String, String> properties = new HashMap<>(ofPhase);
    properties.put("workload", TimedWorkload.class.getName());
    properties.put("recordcount", Long.toString(records));
    properties.put("fieldcount", "10");
    properties.put("fieldlength", "100");
    properties.put("dataintegrity", "true");
    properties.put(Binding.ENGINE, engine.name());
    properties.put(Binding.DIRECTORY, store().toString());

    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xms1g", "-Xmx1g", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Client.class.getName(), phase, "-db", Binding.class.getName()));
    properties.forEach((name, value) -> command.addAll(List.of("-p", name + "=" + value)));
    return command;
  }

  private ClientOutput execute(List<String> command) throws IOException, InterruptedException {
    Path log = directory.resolve("client.log");
    Process client =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      int status = client.waitFor();
      List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
      if (status != 0) {
        throw ClientOutput.failure("exited with " + status, lines);
      }
      return new ClientOutput(lines);
    } finally {
      client.destroyForcibly().waitFor();
    }
  }

  /** Leaves an empty memtable and no compaction due, so no run pays for the one before. */
  private void settle() throws InterruptedException {
    try (Engine open = engine.open(store(), Defaults.PLAIN)) {
      open.flush();
      while (open.backgroundWorkPending()) {
        Thread.sleep(POLL_MILLIS);
      }
    }
  }

  private Path store() {
    return directory.resolve("store");
  }
}
