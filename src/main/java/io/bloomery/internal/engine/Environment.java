package io.bloomery.internal.engine;

import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.schedule.SharedThreads;
import io.bloomery.internal.schedule.WorkListener;
import io.bloomery.internal.version.SystemClock;
import io.bloomery.options.ReadMode;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/**
 * What a store takes from the machine, beyond the clock and the executor in its options.
 *
 * @param planning prompts the work that falls due with time alone, such as reclaiming expired rows
 * @param safekeeping prompts the sync of the log and the renewal of the lock, which must not wait
 * @param identities gives any thread the 64 random bits that tell a new table from all others
 * @param samples gives any thread the 64 random bits that decide which lookups are sampled
 * @param listener hears of each flush and merge
 */
public record Environment(
    Disk disk,
    SystemClock systemClock,
    Ticker planning,
    Ticker safekeeping,
    LongSupplier identities,
    LongSupplier samples,
    WorkListener listener) {

  public Environment(Disk disk, Ticker ticker, LongSupplier random) {
    this(disk, SystemClock.REAL, ticker, ticker, random, random, WorkListener.NONE);
  }

  public Environment(Disk disk, Ticker ticker) {
    this(disk, ticker, () -> ThreadLocalRandom.current().nextLong());
  }

  public static Environment local(ReadMode readMode) {
    return on(new LocalDisk(readMode));
  }

  /** Returns the machine's clock and timers, with the given disk. */
  public static Environment on(Disk disk) {
    return new Environment(disk, SharedThreads::everySecond);
  }

  /** Runs tasks now and then. One that takes long holds up no other. */
  public interface Ticker {
    /** Starts running {@code task}, and returns what stops it. */
    Runnable start(Runnable task);
  }
}
