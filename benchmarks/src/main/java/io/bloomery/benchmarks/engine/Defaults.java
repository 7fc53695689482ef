package io.bloomery.benchmarks.engine;

import java.time.InstantSource;

/**
 * Each engine's own default options. RocksDB also gets a Bloom filter of 10 bits a key, since it
 * has none by default.
 *
 * @param clock the clock by which rows expire, in an engine that lets them
 */
public record Defaults(InstantSource clock) {
  public static final Defaults PLAIN = new Defaults(InstantSource.system());
}
