package io.bloomery.internal.engine;

import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.LocalDisk;
import io.bloomery.internal.write.Threads;
import io.bloomery.options.ReadMode;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/**
 * What a store takes from the machine, beyond the clock and the executor in its options.
 *
 * @param ticker prompts the work that falls due with time alone, such as reclaiming expired entries
 * @param identities gives any thread the 64 random bits that tell a new table from all others
 * @param samples gives any thread the 64 random bits that decide which lookups are sampled
 */
public record Environment(Disk disk, Ticker ticker, LongSupplier identities, LongSupplier samples) {
  public Environment(Disk disk, Ticker ticker, LongSupplier random) {
    this(disk, ticker, random, random);
  }

  public Environment(Disk disk, Ticker ticker) {
    this(disk, ticker, () -> ThreadLocalRandom.current().nextLong());
  }

  public static Environment local(ReadMode readMode) {
    return new Environment(new LocalDisk(readMode), Threads::everySecond);
  }

  /** Runs a task now and then. */
  public interface Ticker {
    /** Starts running {@code task}, and returns what stops it. */
    Runnable start(Runnable task);
  }
}
