package io.bloomery.rig;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.Compression;
import io.bloomery.options.Durability;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/** What seeded tests share: their seeds, and the settings of a store that vary with them. */
public final class Sweeps {
  /** Every sweep covers each of these. */
  public static final List<FilterPolicy> FILTER_POLICIES =
      List.of(
          FilterPolicy.bloom(10),
          FilterPolicy.none(),
          FilterPolicy.bloomForRate(0.2),
          FilterPolicy.ribbon(6),
          FilterPolicy.ribbonWithin(300));

  /** Its parents do not exist at first either. */
  public static final Path FOLDER = Path.of("/data/stores/store").toAbsolutePath();

  public static final Long SEED = Long.getLong("bloomery.seed");

  private Sweeps() {}

  /** Runs a seed for each filter policy and then more until {@code enough}, or the chosen one. */
  public static void forSeeds(BooleanSupplier enough, LongConsumer sweep) {
    if (SEED != null) {
      sweep.accept(SEED);
      return;
    }
    for (long seed = 0; seed < FILTER_POLICIES.size() || !enough.getAsBoolean(); seed++) {
      try {
        sweep.accept(seed);
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("replay with -Dbloomery.seed=" + seed + ": " + e, e);
      }
    }
  }

  /** Runs at least {@code count} seeds, or the chosen one. */
  public static void forSeeds(int count, LongConsumer sweep) {
    AtomicInteger done = new AtomicInteger();
    forSeeds(() -> done.get() >= count, sweep.andThen(seed -> done.incrementAndGet()));
  }

  /** Returns an empty disk. Two seeds in seven have Windows's rules, with each setting in turn. */
  public static SimulatedDisk disk(long seed) {
    return seed % 7 == 2 || seed % 7 == 4 ? SimulatedDisk.windows(seed) : new SimulatedDisk(seed);
  }

  /** Returns settings for a tiny store that works on the caller's thread. */
  public static Options.Builder options(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    FilterPolicy policy = FILTER_POLICIES.get(Math.floorMod(seed, FILTER_POLICIES.size()));
    boolean needsLargeTables = policy.kind().name().startsWith("RIBBON");
    Options.Builder options =
        Options.builder()
            .filter(policy)
            .compression(seed % 2 == 0 ? Compression.NONE : Compression.LZ4)
            .durability(seed % 4 == 2 ? Durability.SYNCED : Durability.BUFFERED)
            .prefixLength(random.nextInt(3))
            .memtableBytes(200 << random.nextInt(4))
            .tableBytes(needsLargeTables ? 8000 : 200 << random.nextInt(3))
            .blockCacheBytes(random.nextInt(4) == 0 ? 64 << 10 : 0)
            .executor(Runnable::run);
    return seed % 3 == 0 ? options.prefixDelimiter((byte) 0, 2) : options;
  }

  public static Store open(SimulatedDisk disk, Path folder, Options options) {
    return StoreBridge.open(
        folder, options, new Environment(disk, new ManualTicker(), new Random(0)::nextLong));
  }
}
