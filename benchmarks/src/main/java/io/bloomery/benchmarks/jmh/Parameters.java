package io.bloomery.benchmarks.jmh;

import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Filter;
import io.bloomery.benchmarks.yardstick.KeyShape;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** What a case is run with. JMH sets the fields, and the time command gives it all their values. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class Parameters {
  @Param public EngineKind engine;

  @Param public KeyShape shape;

  @Param("5000000")
  public int rows;

  @Param("BLOOM")
  public Filter filter;

  @Param("10")
  public double bitsPerKey;

  @Param("1073741824")
  public long cacheBytes;

  /** Whether reads open every engine in place of the one named, to take turns. */
  @Param("false")
  public boolean takeTurns;
}
