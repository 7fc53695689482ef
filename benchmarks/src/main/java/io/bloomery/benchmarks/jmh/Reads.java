package io.bloomery.benchmarks.jmh;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.yardstick.CheckedScan;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.benchmarks.yardstick.Yardstick;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.ThreadParams;

/** Reads from the yardstick. An operation is one key, or one row of a scan. */
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class Reads {
  @Benchmark
  public void miss(Lookups lookups) {
    lookups.client.miss();
  }

  @Benchmark
  @OperationsPerInvocation(Client.BATCH_KEYS)
  public void batch(Lookups lookups) {
    lookups.client.missBatch();
  }

  @Benchmark
  public void hit(Lookups lookups) {
    lookups.client.hit();
  }

  /** One full scan follows another, and iterations cut across them. */
  @Benchmark
  public void scan(Scans scans) {
    while (!scans.current.next()) {
      scans.restart();
    }
  }

  /**
   * The open stores, which threads share. Where there are two, they take turns at the iterations,
   * so that a machine whose speed drifts slows both alike.
   */
  @State(Scope.Benchmark)
  public static class Tree {
    private final List<Engine> engines = new ArrayList<>();
    private Rows rows;

    @Setup
    public void open(Parameters given) {
      rows = new Rows(given.shape, given.rows);
      Settings settings = Settings.forFixedTree(given.filter, given.bitsPerKey, given.cacheBytes);
      for (EngineKind kind :
          given.takeTurns ? List.of(EngineKind.values()) : List.of(given.engine)) {
        engines.add(new Yardstick(Stores.configured(), kind, rows, settings).open());
      }
    }

    @TearDown
    public void close() {
      engines.forEach(Engine::close);
    }
  }

  /** One thread's sequence of keys. */
  @State(Scope.Thread)
  public static class Lookups {
    private final List<Client> clients = new ArrayList<>();
    private int turn;
    private Client client;

    @Setup(Level.Iteration)
    public void takeTurn(Tree tree, ThreadParams thread) {
      int engine = turn++ % tree.engines.size();
      if (engine == clients.size()) {
        clients.add(new Client(tree.engines.get(engine), tree.rows, thread.getThreadIndex()));
      }
      client = clients.get(engine);
    }
  }

  /** One thread's place in its scan. Each iteration goes on from where that engine's last ended. */
  @State(Scope.Thread)
  public static class Scans {
    private final List<CheckedScan> scans = new ArrayList<>();
    private int engine = -1;
    private Tree tree;
    private CheckedScan current;

    @Setup(Level.Iteration)
    public void takeTurn(Tree tree) {
      this.tree = tree;
      engine = (engine + 1) % tree.engines.size();
      if (engine == scans.size()) {
        scans.add(new CheckedScan(tree.engines.get(engine), tree.rows));
      }
      current = scans.get(engine);
    }

    void restart() {
      current.close();
      current = new CheckedScan(tree.engines.get(engine), tree.rows);
      scans.set(engine, current);
    }

    /** Runs before the stores close, because it depends on them. */
    @TearDown
    public void close(Tree stillOpen) {
      scans.forEach(CheckedScan::close);
    }
  }
}
