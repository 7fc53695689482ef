package io.bloomery.benchmarks.engine;

import java.time.InstantSource;

/**
 * Each engine's own default options. RocksDB also gets a Bloom filter of 10 bits a key, since it
 * has none by default.
 *
 * @param clock the clock by which rows expire, in an engine that lets them
 * @param lz4 whether LZ4 is asked for; if not, the engine compresses as it does by default
 */
public record Defaults(InstantSource clock, boolean lz4) {
  public static final Defaults PLAIN = new Defaults(InstantSource.system(), false);

  public Defaults withClock(InstantSource other) {
    return new Defaults(other, lz4);
  }

  public Defaults withLz4() {
    return new Defaults(clock, true);
  }
}
