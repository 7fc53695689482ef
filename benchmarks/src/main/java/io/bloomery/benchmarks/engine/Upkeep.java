package io.bloomery.benchmarks.engine;

/**
 * The bytes of the tables that flushes and compactions wrote, and the time that writers waited for
 * them. The log is left out. A wait is counted when it ends.
 */
public record Upkeep(long flushBytes, long compactionBytes, long stallNanos) {
  public long bytesWritten() {
    return flushBytes + compactionBytes;
  }

  public Upkeep minus(Upkeep earlier) {
    return new Upkeep(
        flushBytes - earlier.flushBytes,
        compactionBytes - earlier.compactionBytes,
        stallNanos - earlier.stallNanos);
  }
}
