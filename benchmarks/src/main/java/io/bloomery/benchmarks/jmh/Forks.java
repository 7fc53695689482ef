package io.bloomery.benchmarks.jmh;

import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Describes to JMH the JVM in which one case is timed. */
public final class Forks {

  private Forks() {}

  /** Returns the options for a benchmark method of {@link Reads} or {@link Puts}. */
  public static ChainedOptionsBuilder options(
      String method, EngineKind engine, Rows rows, Settings settings) {
    // The heap holds Bloomery's block cache. It is touched first, so no page fault is timed.
    long cachedMib = Math.min(settings.cacheBytes(), 2 * rows.bytes()) >> 20;
    long heapMib = cachedMib + (rows.count() < 1_000_000 ? 512 : 2048);
    List<String> flags =
        List.of(
            "-Xms" + heapMib + "m",
            "-Xmx" + heapMib + "m",
            "-XX:+AlwaysPreTouch",
            "-D" + Stores.PROPERTY + "=" + Stores.configured().root());

    return new OptionsBuilder()
        .include("\\.jmh\\.\\w+\\." + method + "$")
        .param("engine", engine.name())
        .param("shape", rows.shape().name())
        .param("rows", Integer.toString(rows.count()))
        .param("filter", settings.filter().name())
        .param("bitsPerKey", Double.toString(settings.bitsPerKey()))
        .param("cacheBytes", Long.toString(settings.cacheBytes()))
        .forks(1)
        .jvmArgs(flags.toArray(String[]::new))
        .timeUnit(TimeUnit.NANOSECONDS)
        .timeout(TimeValue.hours(1))
        .shouldFailOnError(true);
  }
}
