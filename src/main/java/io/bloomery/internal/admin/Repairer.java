package io.bloomery.internal.admin;

import io.bloomery.error.CorruptionException;
import io.bloomery.error.NewerFormatException;
import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.cache.BlockCache;
import io.bloomery.internal.compaction.TablePipeline;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.log.LogReader;
import io.bloomery.internal.recovery.Inventory;
import io.bloomery.internal.recovery.LogReplay;
import io.bloomery.internal.recovery.SpillingMemtable;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableFile;
import io.bloomery.internal.table.TableProperties;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.table.TableSignature;
import io.bloomery.internal.version.Lineage;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.Manifest.Listing;
import io.bloomery.internal.version.ManifestFile;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.Options;
import io.bloomery.stats.Repair;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Merges all that is readable of a store into a new one. Sequence numbers say which entry of a key
 * is the newest, so the shape of the tree, and with it the manifest, is not needed. The manifest
 * only tells which files are missing, and which are out of date.
 *
 * <p>Each table is read up to three times. A repair holds 16 MiB of log entries, the largest batch,
 * and 16 MiB of blocks, or two blocks if those are larger. What does not fit goes through temporary
 * tables in the new store's folder.
 */
public final class Repairer {
  private static final Options DEFAULTS = Options.builder().build();

  private record Result(long keys, List<Repair.Loss> losses) implements Repair {}

  @SuppressWarnings("ArrayRecordComponent") // The accessors copy, and nothing compares them.
  private record Loss(byte[] smallestKey, byte @Nullable [] largestKey, String cause)
      implements Repair.Loss {
    @Override
    public byte[] smallestKey() {
      return smallestKey.clone();
    }

    @Override
    public byte @Nullable [] largestKey() {
      return largestKey == null ? null : largestKey.clone();
    }

    boolean covers(Entry entry) {
      return entry.compareKey(smallestKey) >= 0
          && (largestKey == null || entry.compareKey(largestKey) <= 0);
    }
  }

  private final StoreFolder source;
  private final Inventory inventory;
  private final List<Loss> losses = new ArrayList<>();
  private long keys;

  private Repairer(StoreFolder source, Inventory inventory) {
    this.source = source;
    this.inventory = inventory;
  }

  public static Repair repair(Disk disk, Path damaged, Path target) {
    StoreFolder source = new StoreFolder(disk, damaged.toAbsolutePath());
    Inventory.requireStore(source);
    // The copy is to take the store's place, so it must not miss a writer's later writes.
    Disk.Lock lock = disk.lock(source.lock(), true);
    try {
      return new Repairer(source, Inventory.take(source)).copyTo(target);
    } finally {
      lock.release();
    }
  }

  private Repair copyTo(Path target) {
    StagedFolder.build(StagedFolder.outside(source, target), this::fill);
    return new Result(keys, List.copyOf(losses));
  }

  private void fill(StoreFolder copy) {
    Manifest manifest = inventory.manifest();
    TableSettings settings = manifest == null ? TableSettings.DEFAULTS : manifest.settings();
    AtomicLong numbers = new AtomicLong(1);
    TablePipeline pipeline =
        new TablePipeline(
            copy,
            new BlockCache(0),
            () -> settings,
            numbers::getAndIncrement,
            ThreadLocalRandom.current()::nextLong);
    BoundedMerge merge = new BoundedMerge(copy, pipeline, DEFAULTS.tableBytes());
    gather(merge);
    List<Table> tables = merge.finish();
    long lastSequence = 0;
    for (Table table : tables) {
      keys += table.properties().keys();
      lastSequence = Math.max(lastSequence, table.properties().lastSequence());
    }
    Tree tree =
        tables.isEmpty() ? Tree.EMPTY : new Tree(List.of(new SortedRun(Tree.LAST_LEVEL, tables)));
    ManifestFile.write(
        copy,
        new Manifest(
            Lineage.random(),
            settings,
            numbers.get(),
            lastSequence,
            List.of(),
            Manifest.runsOf(tree)));
  }

  private void gather(BoundedMerge merge) {
    Manifest manifest = inventory.manifest();
    if (inventory.manifestDamage() != null) {
      // A file may be missing unnoticed, or a replaced one may bring deleted keys back.
      losses.add(lossOf(Bytes.EMPTY, null, inventory.manifestDamage()));
    }
    inventory
        .tables()
        .forEach((number, listing) -> merge.add(survey(number, listing, any -> true, losses)));
    List<Loss> inTables = List.copyOf(losses);

    long flushed = manifest == null ? 0 : manifest.flushedSequence();
    SpillingMemtable spilling = new SpillingMemtable(DEFAULTS.memtableBytes(), 0, merge::add);
    boolean logsAreIntact = manifest != null && checkLogs(flushed);
    long lastKnown = flushed;
    if (logsAreIntact) {
      LogReplay replay = new LogReplay(source, flushed, spilling::add);
      inventory.logs().forEach(replay::replay);
      lastKnown = replay.lastSequence();
    } else {
      Stream.concat(
              inventory.logs().stream().map(Manifest.LogFile::number),
              inventory.unlisted(source, StoreFolder.LOG_SUFFIX).stream())
          .sorted()
          .forEach(number -> salvageLog(number, flushed, spilling));
    }
    merge.add(spilling.last());
    for (long number : inventory.unlisted(source, StoreFolder.TABLE_SUFFIX)) {
      merge.add(surveyUnlisted(number, lastKnown, inTables, logsAreIntact));
    }
    // The store has since given their sequence numbers to other writes, so they fit nowhere.
    Inventory.tornLogs(source).forEach(log -> losses.add(lossOf(Bytes.EMPTY, null, log)));
  }

  /**
   * A table that the manifest does not list is newer than the manifest, or has been replaced. A
   * replaced one could bring deleted keys back. So an entry counts only if it is later than all the
   * listed files, or if its key is one that the listed tables have lost.
   */
  private @Nullable ReadablePart surveyUnlisted(
      long number, long lastKnown, List<Loss> inTables, boolean logsAreIntact) {
    Predicate<Entry> counts =
        entry ->
            entry.sequence() > lastKnown || inTables.stream().anyMatch(loss -> loss.covers(entry));
    List<Loss> damage = new ArrayList<>();
    ReadablePart part = survey(number, Optional.empty(), counts, damage);
    if (!logsAreIntact) {
      losses.addAll(damage);
    } else if (!damage.isEmpty()) {
      return null; // A crash cut it short, and the listed files have all that it was to hold.
    } else if (part != null && part.lastSequence() > lastKnown) {
      String cause =
          part.file()
              + " was copied, but is later than the manifest and its logs: so may other files"
              + " have been, which are gone";
      losses.add(new Loss(Bytes.EMPTY, null, cause));
    }
    return part;
  }

  /** Reads a table through, and returns its wanted entries, or null if it has none. */
  private @Nullable ReadablePart survey(
      long number, Optional<Listing> listing, Predicate<Entry> wanted, List<Loss> lost) {
    byte[] smallest = listing.map(Listing::smallestKey).orElse(Bytes.EMPTY);
    byte[] largest = listing.map(Listing::largestKey).orElse(null);
    try (TableFile file = new TableFile(source.disk(), source.table(number))) {
      checkIdentity(file, number, listing);
      return ReadablePart.of(
          file,
          listing.stream().allMatch(listed -> listed.rangeDeletions() > 0),
          wanted,
          (from, to, cause) ->
              lost.add(
                  lossOf(from.length == 0 ? smallest : from, to == null ? largest : to, cause)));
    } catch (NewerFormatException e) {
      throw e; // Nothing is wrong with it, and a copy without it would lose its keys for no reason.
    } catch (StoreException e) {
      lost.add(lossOf(smallest, largest, e));
      return null;
    }
  }

  private void checkIdentity(TableFile file, long number, Optional<Listing> listing) {
    TableProperties properties = TableSignature.propertiesOf(file);
    if (properties == null) {
      return;
    }
    Predicate<Listing> fits =
        listed ->
            TableSignature.identityOf(file).equals(OptionalLong.of(listed.identity()))
                && listed.fileBytes() == file.size()
                && Arrays.equals(listed.smallestKey(), properties.smallestKey())
                && Arrays.equals(listed.largestKey(), properties.largestKey());
    if (properties.number() != number || !listing.stream().allMatch(fits)) {
      throw new CorruptionException(file.path(), 0, "it is another table under this name");
    }
    Manifest manifest = inventory.manifest();
    if (manifest != null && listing.isPresent()) {
      Inventory.checkAge(manifest, file.path(), properties);
    }
  }

  /** A lost record may have held any key, so damage to a log leaves every key in doubt. */
  private boolean checkLogs(long flushed) {
    try {
      LogReplay replay = new LogReplay(source, flushed, entry -> {});
      inventory.logs().forEach(replay::replay);
      Optional<CorruptionException> doubt = replay.doubt();
      doubt.ifPresent(gap -> losses.add(lossOf(Bytes.EMPTY, null, gap)));
      return doubt.isEmpty();
    } catch (StoreException e) {
      losses.add(lossOf(Bytes.EMPTY, null, e));
      return false;
    }
  }

  /** Takes the writes after {@code flushed} from every intact record. */
  private void salvageLog(long number, long flushed, SpillingMemtable spilling) {
    boolean isCopying = false;
    try (LogReader reader = new LogReader(source.disk(), source.log(number), number)) {
      for (LogReader.LogRecord record = reader.nextWritesFrom(0);
          record != null;
          record = reader.nextWritesFrom(record.end())) {
        if (record.entries().get(0).sequence() > flushed) {
          isCopying = true;
          record.entries().forEach(spilling::add);
          isCopying = false;
        }
      }
    } catch (StoreException e) {
      if (isCopying) {
        throw e; // The new store's disk has failed, and not the log.
      }
      Diagnostics.debug("could not read all of a log, whose keys are in doubt already", e);
    }
  }

  private static Loss lossOf(byte[] smallest, byte @Nullable [] largest, StoreException cause) {
    return new Loss(smallest, largest, String.valueOf(cause.getMessage()));
  }
}
