package io.bloomery.benchmarks;

import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.jmh.Forks;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.benchmarks.yardstick.Yardstick;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormat;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the JMH cases, the engines back to back for each, and prints how they compare. */
@Command(name = "time", description = "Times reads with JMH, and prints the ratios.")
final class TimeCommand implements Callable<Integer> {
  private static final String LINE = "%-6s %-9s %18s %18s %17s%n";

  /** Each is named for its benchmark method. */
  enum Case {
    MISS,
    BATCH,
    HIT,
    SCAN
  }

  @Parameters(paramLabel = "CASE", description = "The cases to time.")
  List<Case> cases = List.of(Case.values());

  @Mixin Selection selection = new Selection();

  @Option(names = "--cache-mib", description = "The block cache, in MiB; 0 for none.")
  int cacheMib = 1024;

  @Option(names = "--forks", description = "The JVMs in which each case is timed.")
  int forks = 1;

  @Option(
      names = "--profiler",
      paramLabel = "NAME",
      description = "A JMH profiler, such as gc, stack or jfr.")
  List<String> profilers = new ArrayList<>();

  @Option(names = "--jvm-arg", paramLabel = "ARG", description = "An argument for the timed JVMs.")
  List<String> jvmArgs = new ArrayList<>();

  @Option(
      names = "--rebuild",
      description = "Build the stores again, as after a change to how tables are written.")
  boolean rebuild;

  @Override
  public Integer call() throws RunnerException {
    selection.check();
    if (cacheMib < 0 || forks < 1) {
      throw new IllegalArgumentException("--cache-mib must be at least 0, and --forks at least 1");
    }
    buildStores();
    StringBuilder table = new StringBuilder(heading());
    for (Case timed : cases) {
      for (KeyShape shape : selection.shapes) {
        Map<EngineKind, Result<?>> results = new EnumMap<>(EngineKind.class);
        for (EngineKind engine : selection.engines) {
          results.put(engine, measure(timed, engine, shape));
        }
        table.append(line(timed, shape, results));
      }
    }
    System.out.print(table);
    return 0;
  }

  /** Built here, a store leaves no garbage or compiled write path in the JVM that times it. */
  private void buildStores() {
    for (KeyShape shape : selection.shapes) {
      for (EngineKind engine : selection.engines) {
        Yardstick yardstick = selection.yardstick(engine, shape);
        if (rebuild) {
          Stores.delete(yardstick.directory());
        }
        yardstick.buildIfMissing();
      }
    }
  }

  private Result<?> measure(Case timed, EngineKind engine, KeyShape shape) throws RunnerException {
    ChainedOptionsBuilder options =
        Forks.options(
                Selection.label(timed),
                engine,
                new Rows(shape, selection.rows),
                Settings.forFixedTree(
                    selection.filter, selection.bitsPerKey, (long) cacheMib << 20))
            .forks(forks)
            .jvmArgsAppend(jvmArgs.toArray(String[]::new));
    profilers.forEach(options::addProfiler);
    OutputFormat progress =
        OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL);
    return new Runner(options.build(), progress).runSingle().getPrimaryResult();
  }

  private String heading() {
    return String.format(
            Locale.ROOT,
            "%n%s, %d MiB of block cache, Java %s, %d cores%n"
                + "Reads search %d sorted runs. Nanoseconds a key or row, with JMH's 99.9%% error.%n%n",
            selection.describe(),
            cacheMib,
            Runtime.version(),
            Runtime.getRuntime().availableProcessors(),
            Yardstick.RUNS)
        + String.format(LINE, "Case", "Keys", "Bloomery", "RocksDB", "RocksDB/Bloomery");
  }

  private static String line(Case timed, KeyShape shape, Map<EngineKind, Result<?>> results) {
    Result<?> bloomery = results.get(EngineKind.BLOOMERY);
    Result<?> rocks = results.get(EngineKind.ROCKSDB);
    String ratio =
        bloomery == null || rocks == null
            ? "-"
            : String.format(Locale.ROOT, "%.2f", rocks.getScore() / bloomery.getScore());
    return String.format(
        LINE, Selection.label(timed), Selection.label(shape), cell(bloomery), cell(rocks), ratio);
  }

  private static String cell(@Nullable Result<?> result) {
    if (result == null) {
      return "-";
    }
    String score = String.format(Locale.ROOT, "%,.0f", result.getScore());
    double error = result.getScoreError();
    return Double.isNaN(error) ? score : String.format(Locale.ROOT, "%s +- %,.0f", score, error);
  }
}
