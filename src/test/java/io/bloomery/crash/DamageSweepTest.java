package io.bloomery.crash;

import static io.bloomery.rig.Sweeps.FOLDER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.QuietLog;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.Sweeps;
import io.bloomery.stats.FilterKind;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Changes every byte of a small, cleanly closed store, cuts each file at every length, and deletes
 * it. Replay one store with {@code -Dbloomery.seed=N}.
 */
@ExtendWith(QuietLog.class)
class DamageSweepTest {
  private static final int DAMAGES = Fixtures.LONG ? 200_000 : 10_000;

  private long damages;
  private long foundByOpen;
  private long foundByRead;
  private long dictionaries;

  @Test
  @Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void damageGivesTheRightAnswerOrAnErrorThatNamesTheFile() {
    Sweeps.forSeeds(() -> damages >= DAMAGES, seed -> new Victim(seed).sweep());

    System.out.printf(
        "damage sweep: %,d damaged stores, %,d found by the open and %,d by a read%n",
        damages, foundByOpen, foundByRead);
    assertThat(foundByOpen).isPositive();
    assertThat(foundByRead).isPositive();
    assertThat(dictionaries > 0 || Sweeps.SEED != null).as("a dictionary was damaged").isTrue();
  }

  private final class Victim {
    private final SimulatedDisk intact;
    private final SplittableRandom random;
    private final Options options;
    private final History history;

    /** Builds a compacted run, two flushed tables over it, and a log. */
    Victim(long seed) {
      ManualClock clock = new ManualClock();
      intact = Sweeps.disk(seed);
      random = new SplittableRandom(seed);
      options =
          Sweeps.options(seed).clock(clock).autoCompaction(false).memtableBytes(1 << 16).build();
      history = new History(clock);
      try (Store store = Sweeps.open(intact, FOLDER, options)) {
        write(store, 8);
        store.compact();
        assertThat(store.stats().tablesWith(FilterKind.RIBBON) > 0)
            .isEqualTo(store.stats().filterBudgetBytes().isPresent());
        for (int table = 0; table < 2; table++) {
          write(store, 2);
          store.flush();
        }
        write(store, 3);
      }
    }

    private void write(Store store, int batches) {
      for (int i = 0; i < batches; i++) {
        history.write(store, random);
      }
    }

    void sweep() {
      for (String name : intact.list(FOLDER)) {
        Path file = FOLDER.resolve(name);
        byte[] bytes = intact.bytesOf(file);
        dictionaries += new String(bytes, ISO_8859_1).startsWith("BLOOMDIC") ? 1 : 0;
        damage(file, "deleted", disk -> new StoreFolder(disk, FOLDER).delete(file));
        for (int at = 0; at < bytes.length; at++) {
          byte[] changed = bytes.clone();
          changed[at] ^=
              (byte) (random.nextBoolean() ? 1 << random.nextInt(8) : random.nextInt(1, 256));
          byte[] cut = Arrays.copyOf(bytes, at);
          damage(file, "changed at " + at, disk -> disk.replace(file, changed));
          damage(file, "cut at " + at, disk -> disk.replace(file, cut));
        }
      }
    }

    private void damage(Path file, String how, Consumer<SimulatedDisk> damage) {
      damages++;
      SimulatedDisk disk = intact.afterKill();
      damage.accept(disk);
      try {
        openAndRead(disk, file);
        assertThat(disk.handles()).as("handles left").isZero();
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(file + " " + how + ": " + e, e);
      }
    }

    private void openAndRead(SimulatedDisk disk, Path file) {
      boolean[] changed = {false};
      disk.failWhen(
          operation -> {
            changed[0] |= operation.kind().changesDisk();
            return false;
          });
      Store store;
      try {
        store =
            Sweeps.open(disk, FOLDER, options.toBuilder().readOnly(random.nextBoolean()).build());
      } catch (CorruptionException e) {
        assertThat(e.file()).isEqualTo(file);
        assertThat(changed[0]).as("a refused open changed the disk").isFalse();
        foundByOpen++;
        return;
      }
      try (store) {
        foundByRead += readByEveryRoute(store, file) ? 1 : 0;
      }
    }

    /** Returns whether any route met the damage. */
    private boolean readByEveryRoute(Store store, Path file) {
      boolean met = meetsDamage(file, () -> history.check(store, false));
      met |= meetsDamage(file, () -> checkAll(store.getAll(History.KEYS)));
      met |= meetsDamage(file, () -> checkReversed(store));
      for (int i = 0; i < History.KEYS.size(); i++) {
        int key = i;
        met |= meetsDamage(file, () -> history.checkValue(key, store.get(History.KEYS.get(key))));
      }
      return met;
    }

    private void checkAll(List<byte[]> values) {
      for (int key = 0; key < History.KEYS.size(); key++) {
        history.checkValue(key, values.get(key));
      }
    }

    private void checkReversed(Store store) {
      try (Cursor cursor = store.scan(KeyRange.all().reversed())) {
        boolean more = nextOwnKey(cursor);
        for (int key = History.KEYS.size() - 1; key >= 0; key--) {
          boolean present = more && Arrays.equals(cursor.key(), History.KEYS.get(key));
          history.checkValue(key, present ? cursor.value() : null);
          more = present ? nextOwnKey(cursor) : more;
        }
        assertThat(more).as("a key that was never written").isFalse();
      }
    }
  }

  private static boolean nextOwnKey(Cursor cursor) {
    boolean more = cursor.next();
    while (more && History.isBallast(cursor.key())) {
      more = cursor.next();
    }
    return more;
  }

  private static boolean meetsDamage(Path file, Runnable read) {
    try {
      read.run();
      return false;
    } catch (CorruptionException e) {
      if (!e.file().equals(file)) {
        throw e;
      }
      return true;
    }
  }
}
