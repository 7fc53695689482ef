package io.bloomery.benchmarks.engine;

import io.bloomery.options.Durability;
import io.bloomery.options.ReadMode;

/**
 * All that a store is told on the everyday yardstick. The rest is its own default, except that
 * RocksDB gets a Bloom filter of 10 bits a key.
 *
 * @param dataBytes the bytes of the keys and values to come, since LMDB must size its map
 * @param cacheBytes the block or page cache; LMDB has none
 * @param readMode for Bloomery alone
 * @param durability for Bloomery and RocksDB
 * @param compresses whether RocksDB keeps its compression, which on noise only costs it time
 */
public record PeerSettings(
    long dataBytes, long cacheBytes, ReadMode readMode, Durability durability, boolean compresses) {
  public PeerSettings(long dataBytes, long cacheBytes) {
    this(dataBytes, cacheBytes, ReadMode.POSITIONAL, Durability.BUFFERED, false);
  }

  public PeerSettings mapped() {
    return new PeerSettings(dataBytes, cacheBytes, ReadMode.MAPPED, durability, compresses);
  }

  public PeerSettings synced() {
    return new PeerSettings(dataBytes, cacheBytes, readMode, Durability.SYNCED, compresses);
  }

  public PeerSettings compressed() {
    return new PeerSettings(dataBytes, cacheBytes, readMode, durability, true);
  }
}
