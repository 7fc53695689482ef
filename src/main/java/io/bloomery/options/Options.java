package io.bloomery.options;

import io.bloomery.internal.base.Checks;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * How a store is opened.
 *
 * <pre>{@code
 * Options options = Options.builder().filter(FilterPolicy.bloomForRate(0.001)).build();
 * }</pre>
 *
 * <p>Three settings shape files, and are kept with the store: the filter policy, the prefix rule
 * and the compression. An open that does not name one of them keeps the stored choice. All other
 * settings last for one open.
 *
 * <p>Immutable, and safe to share between threads and stores.
 */
public final class Options {
  private static final long MIB = 1 << 20;
  private static final long MAX_FILE_TARGET = 1024 * MIB;
  private static final int MAX_PREFIX_LENGTH = 65_536;

  private static final int MAX_PREFIX_DEPTH = 64;

  private final Builder chosen;

  private Options(Builder chosen) {
    this.chosen = chosen;
  }

  /** Returns a builder that holds the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns a builder that holds these options. */
  public Builder toBuilder() {
    return chosen.copy();
  }

  /** Returns the filter policy, or empty to keep the stored one. */
  public Optional<FilterPolicy> filter() {
    return Optional.ofNullable(chosen.filter);
  }

  /** Returns the prefix length, or empty if these options name none. */
  public OptionalInt prefixLength() {
    return chosen.prefixLength;
  }

  /** Returns the byte that ends each filtered prefix, or empty if these options name none. */
  public Optional<Byte> prefixDelimiter() {
    return Optional.ofNullable(chosen.prefixDelimiter);
  }

  /**
   * Returns how many delimiters of a key end a filtered prefix, if there is a {@link
   * #prefixDelimiter}.
   */
  public OptionalInt prefixDepth() {
    return chosen.prefixDelimiter == null
        ? OptionalInt.empty()
        : OptionalInt.of(chosen.prefixDepth);
  }

  /** Returns the compression, or empty to keep the stored one. */
  public Optional<Compression> compression() {
    return Optional.ofNullable(chosen.compression);
  }

  /** Returns whether reads ask the filters. */
  public boolean useFilters() {
    return chosen.useFilters;
  }

  /** Returns the size at which a memtable is flushed. */
  public long memtableBytes() {
    return chosen.memtableBytes;
  }

  /** Returns the size at which compaction starts another table. */
  public long tableBytes() {
    return chosen.tableBytes;
  }

  /** Returns the capacity of the block cache, whether it is shared or not. */
  public long blockCacheBytes() {
    return chosen.blockCacheBytes;
  }

  /** Returns the shared block cache, or empty if the store has its own. */
  public Optional<SharedBlockCache> blockCache() {
    return Optional.ofNullable(chosen.blockCache);
  }

  /**
   * Returns the limit on this store's memtables and others' together, or empty if there is none.
   */
  public Optional<SharedMemtableBudget> memtableBudget() {
    return Optional.ofNullable(chosen.memtableBudget);
  }

  /** Returns the executor for background work, or empty if the store has its own threads. */
  public Optional<Executor> executor() {
    return Optional.ofNullable(chosen.executor);
  }

  /** Returns whether tables are merged in the background. */
  public boolean autoCompaction() {
    return chosen.autoCompaction;
  }

  /** Returns what a write survives. */
  public Durability durability() {
    return chosen.durability;
  }

  /** Returns whether writes go to a log. */
  public boolean writeAheadLog() {
    return chosen.writeAheadLog;
  }

  /** Returns how tables are read. */
  public ReadMode readMode() {
    return chosen.readMode;
  }

  /** Returns whether the store is opened for reading only. */
  public boolean readOnly() {
    return chosen.readOnly;
  }

  /** Returns whether an open for writing may create the store. */
  public boolean createIfMissing() {
    return chosen.createIfMissing;
  }

  /** Returns the clock by which entries expire. */
  public InstantSource clock() {
    return chosen.clock;
  }

  /**
   * Returns every setting, for a log. A stored setting that is not named here is shown as "stored".
   */
  @Override
  public String toString() {
    return new StringJoiner(", ", "Options[", "]")
        .add("filter=" + Objects.toString(chosen.filter, "stored"))
        .add(describePrefixes())
        .add("compression=" + Objects.toString(chosen.compression, "stored"))
        .add("useFilters=" + useFilters())
        .add("memtableBytes=" + memtableBytes())
        .add("memtableBudget=" + Objects.toString(chosen.memtableBudget, "none"))
        .add("tableBytes=" + tableBytes())
        .add("blockCacheBytes=" + blockCacheBytes())
        .add("blockCache=" + Objects.toString(chosen.blockCache, "own"))
        .add("executor=" + Objects.toString(chosen.executor, "own"))
        .add("autoCompaction=" + autoCompaction())
        .add("durability=" + durability())
        .add("writeAheadLog=" + writeAheadLog())
        .add("readMode=" + readMode())
        .add("readOnly=" + readOnly())
        .add("createIfMissing=" + createIfMissing())
        .add("clock=" + clock())
        .toString();
  }

  private String describePrefixes() {
    String unnamed = prefixLength().isEmpty() && prefixDelimiter().isEmpty() ? "stored" : "none";
    return "prefixLength="
        + (prefixLength().isPresent() ? prefixLength().getAsInt() : unnamed)
        + ", prefixDelimiter="
        + prefixDelimiter()
            .map(delimiter -> "0x%02x to depth %s".formatted(delimiter, chosen.prefixDepth))
            .orElse(unnamed);
  }

  /**
   * Collects options. Each method throws {@link IllegalArgumentException} for null or for a value
   * outside its range. Not safe for use by several threads.
   */
  public static final class Builder {
    private @Nullable FilterPolicy filter;
    private OptionalInt prefixLength = OptionalInt.empty();
    private @Nullable Byte prefixDelimiter;
    private int prefixDepth;
    private @Nullable Compression compression;
    private boolean useFilters = true;
    private long memtableBytes = 16 * MIB;
    private long tableBytes = 16 * MIB;
    private long blockCacheBytes = 32 * MIB;
    private @Nullable SharedBlockCache blockCache;
    private @Nullable Executor executor;
    private boolean autoCompaction = true;
    private Durability durability = Durability.BUFFERED;
    private boolean writeAheadLog = true;
    private ReadMode readMode = ReadMode.POSITIONAL;
    private boolean readOnly;
    private boolean createIfMissing = true;
    private @Nullable SharedMemtableBudget memtableBudget;
    private InstantSource clock = InstantSource.system();

    private Builder() {}

    /** Sets the filter of new tables. Stored; a new store has {@code FilterPolicy.bloom(10)}. */
    public Builder filter(FilterPolicy filter) {
      this.filter = Checks.given(filter, "filter");
      return this;
    }

    /**
     * Adds the first {@code prefixLength} bytes of each key to the filters of new tables, so that a
     * scan for a missing prefix of at least that length skips them. Each distinct prefix costs as
     * much filter memory as a key. From 0 (none) to 65,536. Stored; a new store has 0. Replaces a
     * {@link #prefixDelimiter}.
     */
    public Builder prefixLength(int prefixLength) {
      Checks.inRange(prefixLength, 0, MAX_PREFIX_LENGTH, "prefixLength");
      this.prefixLength = OptionalInt.of(prefixLength);
      this.prefixDelimiter = null;
      return this;
    }

    /**
     * Adds each key's prefixes up to and including its first, second and further {@code delimiter}
     * to the filters of new tables, as far as {@code depth}. With {@code '/'} and 2, the key {@code
     * tenant/17/orders/3} adds {@code tenant/} and {@code tenant/17/}. A scan then skips the tables
     * that lack the longest such prefix that all its keys share. Each distinct prefix costs as much
     * filter memory as a key. The depth is from 1 to 64. Stored, and replaces a {@link
     * #prefixLength}.
     */
    public Builder prefixDelimiter(byte delimiter, int depth) {
      Checks.inRange(depth, 1, MAX_PREFIX_DEPTH, "depth");
      this.prefixDelimiter = delimiter;
      this.prefixDepth = depth;
      this.prefixLength = OptionalInt.empty();
      return this;
    }

    /** Sets the compression of new tables. Stored; a new store has {@link Compression#LZ4}. */
    public Builder compression(Compression compression) {
      this.compression = Checks.given(compression, "compression");
      return this;
    }

    /**
     * With false, reads bypass the filters, which shows what they save. Filters are still written
     * and loaded. The default is true.
     */
    public Builder useFilters(boolean useFilters) {
      this.useFilters = useFilters;
      return this;
    }

    /**
     * Sets the heap that a memtable may fill before it is flushed to a table: at most 1 GiB, and 16
     * MiB by default. A store's memtables hold up to twice this, and a batch is never split between
     * them.
     */
    public Builder memtableBytes(long memtableBytes) {
      this.memtableBytes = Checks.inRange(memtableBytes, 1, MAX_FILE_TARGET, "memtableBytes");
      return this;
    }

    /**
     * Bounds this store's memtables together with those of other stores. {@link #memtableBytes}
     * still bounds each one. By default there is no such budget.
     */
    public Builder memtableBudget(SharedMemtableBudget memtableBudget) {
      this.memtableBudget = Checks.given(memtableBudget, "memtableBudget");
      return this;
    }

    /**
     * Sets the size at which compaction starts another table: at most 1 GiB, and 16 MiB by default.
     * A flush writes one table whatever its size.
     */
    public Builder tableBytes(long tableBytes) {
      this.tableBytes = Checks.inRange(tableBytes, 1, MAX_FILE_TARGET, "tableBytes");
      return this;
    }

    /**
     * Gives the store its own block cache, on the heap: 32 MiB by default, and 0 for none. Filters
     * and indexes are kept apart from it. Replaces an earlier {@link #blockCache}.
     */
    public Builder blockCacheBytes(long blockCacheBytes) {
      this.blockCacheBytes = Checks.inRange(blockCacheBytes, 0, Long.MAX_VALUE, "blockCacheBytes");
      this.blockCache = null;
      return this;
    }

    /** Uses a cache that other stores share. Replaces an earlier {@link #blockCacheBytes}. */
    public Builder blockCache(SharedBlockCache blockCache) {
      this.blockCache = Checks.given(blockCache, "blockCache");
      this.blockCacheBytes = blockCache.capacityBytes();
      return this;
    }

    /**
     * Runs flushes, compactions and the builds of range filters on {@code executor}, which many
     * stores may share and which none shuts down. One thread is enough. If the executor falls
     * behind or refuses a task, writers flush and compact by themselves. By default all stores
     * share a pool of daemon threads.
     */
    public Builder executor(Executor executor) {
      this.executor = Checks.given(executor, "executor");
      return this;
    }

    /**
     * With false, tables are merged only by {@code compact()}, and writes never wait for a merge.
     * Each flush then adds a sorted run for reads to search. The default is true.
     */
    public Builder autoCompaction(boolean autoCompaction) {
      this.autoCompaction = autoCompaction;
      return this;
    }

    /** Sets what a write survives. The default is {@link Durability#BUFFERED}. */
    public Builder durability(Durability durability) {
      this.durability = Checks.given(durability, "durability");
      return this;
    }

    /**
     * With false, writes go to memory alone, which suits a store whose log is elsewhere. A crash or
     * a kill then keeps whole batches, in order, at least up to the last {@code flush}, {@code
     * sync}, {@code checkpoint} or {@code close}, each of which writes a table. The default is
     * true.
     */
    public Builder writeAheadLog(boolean writeAheadLog) {
      this.writeAheadLog = writeAheadLog;
      return this;
    }

    /** Sets how tables are read. The default is {@link ReadMode#POSITIONAL}. */
    public Builder readMode(ReadMode readMode) {
      this.readMode = Checks.given(readMode, "readMode");
      return this;
    }

    /**
     * With true, the store must exist, and nothing in its folder is written. The open takes no
     * lock, and works beside a writer in any process. It sees the store at one moment, with every
     * write that had reached the log by then, and never sees a later one. The default is false.
     */
    public Builder readOnly(boolean readOnly) {
      this.readOnly = readOnly;
      return this;
    }

    /**
     * With false, an open of a missing or empty folder throws {@code StoreNotFoundException} and
     * creates nothing, so that a wrong path or an absent mount does not look like an empty store.
     * The default is true.
     */
    public Builder createIfMissing(boolean createIfMissing) {
      this.createIfMissing = createIfMissing;
      return this;
    }

    /**
     * Sets the clock by which entries expire. The store follows it, ahead and back, and trusts it:
     * a merge may at once remove what has expired by it. The default is the system's clock, which
     * is checked first.
     */
    public Builder clock(InstantSource clock) {
      this.clock = Checks.given(clock, "clock");
      return this;
    }

    /**
     * Returns the options. Later changes to this builder do not affect them.
     *
     * @throws IllegalArgumentException for {@link Durability#SYNCED} without a log
     */
    public Options build() {
      if (durability == Durability.SYNCED && !writeAheadLog) {
        throw new IllegalArgumentException(
            "durability(SYNCED) needs a log, and so cannot go with writeAheadLog(false)");
      }
      return new Options(copy());
    }

    private Builder copy() {
      Builder copy = new Builder();
      copy.filter = filter;
      copy.prefixLength = prefixLength;
      copy.prefixDelimiter = prefixDelimiter;
      copy.prefixDepth = prefixDepth;
      copy.compression = compression;
      copy.useFilters = useFilters;
      copy.memtableBytes = memtableBytes;
      copy.tableBytes = tableBytes;
      copy.blockCacheBytes = blockCacheBytes;
      copy.blockCache = blockCache;
      copy.executor = executor;
      copy.autoCompaction = autoCompaction;
      copy.durability = durability;
      copy.writeAheadLog = writeAheadLog;
      copy.readMode = readMode;
      copy.readOnly = readOnly;
      copy.createIfMissing = createIfMissing;
      copy.memtableBudget = memtableBudget;
      copy.clock = clock;
      return copy;
    }
  }
}
