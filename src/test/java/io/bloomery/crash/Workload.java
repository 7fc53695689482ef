package io.bloomery.crash;

import static io.bloomery.rig.Sweeps.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.StoreReader;
import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.error.WritesRefusedException;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.write.DiskFullException;
import io.bloomery.options.Durability;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.SimulatedDisk.Kind;
import io.bloomery.rig.SimulatedDisk.Operation;
import io.bloomery.rig.Sweeps;
import io.bloomery.rig.WorkSeen;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The life of one store on a simulated disk, decided by a seed: creation, writes, log switches,
 * flushes, compactions, expiry, snapshots, checkpoints, backups, closes, kills and power losses.
 * After a failure it does what a user would: it goes on, and reopens the store if it must.
 */
final class Workload {
  /** A checkpoint that is being made, or has been. */
  record Checkpoint(Path folder, History contents, boolean returned) {}

  /** What a backup's folder may hold: the last backup that returned, and those tried since. */
  record Backup(Path folder, List<History> contents, boolean isPromised, boolean returned) {}

  private final SplittableRandom random;
  private final ManualClock clock = new ManualClock();
  private ManualTicker ticker;
  private final Queue<Runnable> background = new ArrayDeque<>();
  private Options options;
  private final boolean delaysBackground;

  private Predicate<Operation> fails = operation -> false;
  private Runnable heal = () -> {};
  private SimulatedDisk disk;
  private History history = new History(clock);
  private Store store;
  private Snapshot snapshot;
  private History atSnapshot;

  private final Queue<Runnable> script = new ArrayDeque<>();
  private WorkSeen work = new WorkSeen();
  private Checkpoint checkpoint;
  private int checkpoints;
  private Backup backup;
  private boolean hasBackedUpUnsynced;
  private int failuresHandled;
  private boolean lostPower;
  private AssertionError aborted;

  Workload(long seed) {
    random = new SplittableRandom(seed).split();
    disk = Sweeps.disk(seed);
    options = Sweeps.options(seed).clock(clock).writeAheadLog(seed % 8 != 3).build();
    // While a flush waits, writes go to a second log.
    delaysBackground = random.nextBoolean();
  }

  /** Shows {@code fails} every operation, and runs {@code heal} before reopening after an error. */
  void interfere(Predicate<Operation> fails, Runnable heal) {
    this.fails = fails;
    this.heal = heal;
    disk.failWhen(fails);
  }

  /**
   * Starts the life with what chance seldom brings about, under a snapshot: small tables side by
   * side, small flushes over a large table, a full disk, a table under a range deletion, a load in
   * key order, and a rest.
   */
  void startWithRareShapes() {
    options = options.toBuilder().memtableBytes(2000).tableBytes(16_000).build();
    script.add(this::changeSnapshot);
    IntStream.range(0, 12).forEach(key -> script.add(() -> putAndFlush(key, 20, null)));
    script.add(() -> putAndFlush(5, 12_000, null));
    script.add(() -> durably(store::compact));
    IntStream.range(0, 6).forEach(key -> script.add(() -> putAndFlush(2 * key, 20, null)));
    script.add(this::runBackground);
    script.add(() -> durably(store::compact));
    script.add(() -> putAndFlush(5, 20, null));
    script.add(this::changeSnapshot);
    script.add(this::compactOnAFullDisk);
    script.add(() -> putAndFlush(9, 20, null));
    script.add(() -> history.deleteRangeFrom(store, 0));
    script.add(this::changeSnapshot);
    script.add(() -> durably(store::compact));
    IntStream.range(6, 10).forEach(key -> script.add(() -> putAndFlush(key, 2500, null)));
    script.add(this::runBackground);
    for (int key : List.of(10, 11)) {
      script.add(() -> history.put(store, key, 20, null));
      script.add(() -> putAndFlush(key + 3, 9000, null));
    }
    script.addAll(List.of(this::tick, this::tick, this::runBackground));
  }

  /** Leaves too little room for a second copy of the tables, so that they must shrink first. */
  private void compactOnAFullDisk() {
    disk.setFreeBytes(40_000);
    try {
      durably(store::compact);
    } catch (DiskFullException expected) {
      // The merge itself may not fit even then.
    }
    disk.setFreeBytes(Integer.MAX_VALUE);
  }

  void reportTo(WorkSeen work) {
    this.work = work;
  }

  SimulatedDisk disk() {
    return disk;
  }

  Options options() {
    return options;
  }

  History history() {
    return history;
  }

  /** Returns the last checkpoint, or null. */
  Checkpoint checkpoint() {
    return checkpoint;
  }

  /** Returns the last backup, or null. */
  Backup backup() {
    return backup;
  }

  /** Returns whether a kill now may lose unsynced writes: after a power loss, or without a log. */
  boolean lostPower() {
    return lostPower || !options.writeAheadLog();
  }

  /** Fails the step from inside a disk operation, even if the store catches what is thrown. */
  AssertionError abort(String moment, Throwable cause) {
    if (aborted == null) {
      aborted = new AssertionError(moment + ": " + cause, cause);
    }
    return aborted;
  }

  void step() {
    try {
      stepAndRecover();
    } catch (RuntimeException e) {
      throw abort("a step", e);
    }
    if (aborted != null) {
      throw aborted;
    }
  }

  private void stepAndRecover() {
    try {
      if (store == null) {
        open();
      } else {
        Stats before = snapshot == null ? null : store.stats();
        Objects.requireNonNullElse(script.poll(), (Runnable) this::act).run();
        if (before != null && store != null && snapshot != null) {
          work.add(store.stats().minus(before));
          checkUndisturbed(snapshot, atSnapshot, false);
        }
      }
    } catch (StoreException e) {
      boolean hasCause =
          disk.failures().size() > failuresHandled || disk.freeBytes(FOLDER) < 1 << 20;
      if (e instanceof CorruptionException || !hasCause) {
        throw e;
      }
      recover();
    }
    if (store != null && disk.failures().size() > failuresHandled) {
      recover();
    }
  }

  private void act() {
    switch (random.nextInt(40)) {
      case 0, 1 -> durably(store::sync);
      case 2, 3 -> durably(store::flush);
      case 4 ->
          durably(
              random.nextBoolean()
                  ? store::compact
                  : () -> store.compactRange(KeyRange.prefix(new byte[] {0x7F})));
      case 5 -> makeCheckpoint();
      case 21, 22 -> backUp();
      case 6 -> close();
      case 7 -> crash(random.nextBoolean());
      case 8 -> {
        clock.advance(Duration.ofSeconds(random.nextInt(20)));
        tick();
      }
      case 9, 15, 16 -> changeSnapshot();
      case 17, 18, 19, 20 -> liveIn();
      case 10 -> history.check(store, false);
      case 14 -> {
        store.setFilterPolicy(
            Sweeps.FILTER_POLICIES.get(random.nextInt(Sweeps.FILTER_POLICIES.size())));
        store.rebuildFilters();
      }
      case 23 -> {
        history.updateThroughMap(store);
        written();
      }
      case 11, 12, 13 -> runBackground();
      default -> {
        history.write(store, random);
        written();
      }
    }
  }

  /** The uses that leave garbage, or tables of very different sizes. */
  private void liveIn() {
    int key = random.nextInt(History.KEYS.size());
    switch (random.nextInt(5)) {
      case 0 -> {
        if (random.nextBoolean()) {
          history.deleteFrom(store, key);
        } else {
          history.deleteRangeFrom(store, key);
        }
        written();
      }
      case 1 ->
          IntStream.range(key, Math.min(key + 8, History.KEYS.size()))
              .forEach(next -> putAndFlush(next, 20, null));
      case 2 -> putAndFlush(key, random.nextBoolean() ? 12_000 : 17_000, null);
      case 3 -> {
        putAndFlush(key, 100, clock.instant().plusSeconds(1));
        clock.advance(Duration.ofSeconds(1));
        changeSnapshot();
      }
      default -> IntStream.range(0, 20).forEach(reads -> checkUndisturbed());
    }
    tick();
  }

  /** With a log, a tick makes every write durable, unless it has ended writes. */
  private void tick() {
    ticker.tick();
    if (options.writeAheadLog() && !isInDoubt()) {
      history.synced();
    }
  }

  private void putAndFlush(int key, int length, Instant expiresAt) {
    history.put(store, key, length, expiresAt);
    written();
    durably(store::flush);
  }

  private void runBackground() {
    while (!background.isEmpty()) {
      background.remove().run();
    }
  }

  private void written() {
    if (options.durability() == Durability.SYNCED) {
      history.synced();
    }
  }

  private void durably(Runnable call) {
    call.run();
    history.synced();
  }

  private void open() {
    background.clear();
    ticker = new ManualTicker();
    snapshot = null;
    lostPower = lostPower();
    Options chosen =
        delaysBackground ? options.toBuilder().executor(background::add).build() : options;
    store =
        StoreBridge.open(FOLDER, chosen, new Environment(disk, ticker, random.split()::nextLong));
    history = checkUndisturbed();
    lostPower = false;
  }

  private History checkUndisturbed() {
    return checkUndisturbed(store, history, lostPower);
  }

  private History checkUndisturbed(StoreReader reader, History expected, boolean afterPowerLoss) {
    disk.failWhen(operation -> false);
    History found = expected.check(reader, afterPowerLoss);
    disk.failWhen(fails);
    return found;
  }

  private void close() {
    Store closing = store;
    store = null;
    durably(closing::close);
    assertThat(disk.handles()).as("handles after a close").isZero();
  }

  private void crash(boolean powerLoss) {
    store = null;
    lostPower |= powerLoss;
    disk = powerLoss ? disk.afterPowerLoss() : disk.afterKill();
    disk.failWhen(fails);
    failuresHandled = 0;
  }

  /**
   * Opens a snapshot, closes it, or replaces it with a newer one, which frees what the old one
   * kept.
   */
  private void changeSnapshot() {
    Snapshot old = snapshot;
    snapshot = old == null || random.nextInt(4) > 0 ? store.snapshot() : null;
    atSnapshot = history.frozen();
    if (old != null) {
      old.close();
      tick();
    }
  }

  private void makeCheckpoint() {
    Path folder = FOLDER.resolveSibling("checkpoint" + checkpoints++);
    checkpoint = new Checkpoint(folder, history.fromNow(), false);
    store.checkpoint(folder);
    checkpoint = new Checkpoint(folder, checkpoint.contents, true);
    if (!options.writeAheadLog()) {
      history.synced();
    }
  }

  private void backUp() {
    Backup last =
        backup != null
            ? backup
            : new Backup(FOLDER.resolveSibling("backup" + checkpoints++), List.of(), false, true);
    History now = history.fromNow();
    backup =
        new Backup(
            last.folder,
            Stream.concat(last.contents.stream(), Stream.of(now)).toList(),
            last.isPromised,
            false);
    int failuresBefore = disk.failures().size();
    try {
      store.backup(last.folder);
      backup = new Backup(last.folder, List.of(now), true, true);
    } catch (IllegalArgumentException e) {
      // A run whose sync of the store failed may have copied writes that were then lost.
      assertThat(hasBackedUpUnsynced).as("refused: %s", e).isTrue();
      assertThat(e).hasMessageMatching(".*holds (later )?writes.*");
      backup = null;
    } finally {
      hasBackedUpUnsynced |=
          disk.failures().size() > failuresBefore || disk.freeBytes(FOLDER) < 1 << 20;
    }
  }

  /** Only a failure of the log, or of putting a manifest in force, leaves the disk in doubt. */
  private boolean isInDoubt() {
    List<Operation> failures = disk.failures();
    return failures.subList(failuresHandled, failures.size()).stream()
        .filter(failed -> failed.path().startsWith(FOLDER))
        .anyMatch(
            failed ->
                failed.is(Kind.WRITE, ".log")
                    || failed.is(Kind.SYNC, ".log")
                    || (disk.isWindows() && failed.path().endsWith("MANIFEST"))
                    || failed.kind() == Kind.RENAME
                    || failed.kind() == Kind.SYNC_DIRECTORY);
  }

  /**
   * Checks that reads go on, and that writes end if the disk is in doubt and only then. It goes on
   * with the same store where it may, or else closes or kills it.
   */
  private void recover() {
    if (store != null) {
      checkUndisturbed();
      boolean isInDoubt = isInDoubt();
      if (isInDoubt) {
        assertThatThrownBy(() -> store.put(History.KEYS.get(0), new byte[1]))
            .isInstanceOfSatisfying(
                WritesRefusedException.class, e -> assertThat(e.needsReopen()).isTrue())
            .hasMessageMatching(".*refuses writes.*(Input/output error|No space left).*");
      } else {
        assertWritesResume();
      }
      if (!isInDoubt && random.nextInt(4) > 0) {
        failuresHandled = disk.failures().size();
        heal.run();
        return;
      }
      if (random.nextBoolean()) {
        crash(false);
      } else {
        closeDespiteFailures();
      }
    }
    assertThat(disk.handles()).as("handles after a failure").isZero();
    failuresHandled = disk.failures().size();
    heal.run();
  }

  /** Lifts the trouble for one write. */
  private void assertWritesResume() {
    long free = disk.freeBytes(FOLDER);
    disk.heal();
    history.write(store, random);
    written();
    assertThat(store.stats().writeFailure()).isEmpty();
    disk.setFreeBytes(free);
    disk.failWhen(fails);
  }

  private void closeDespiteFailures() {
    try {
      close();
    } catch (StoreException e) {
      assertThat(e).hasMessageMatching(".*(Input/output error|No space left).*");
    }
  }
}
