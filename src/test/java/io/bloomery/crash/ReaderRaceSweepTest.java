package io.bloomery.crash;

import static io.bloomery.rig.Sweeps.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.admin.Verifier;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.SimulatedDisk.Kind;
import io.bloomery.rig.SimulatedDisk.Operation;
import io.bloomery.rig.Sweeps;
import io.bloomery.rig.Warnings;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * Lets a writer act between any two file operations of a reader, and a reader between any two of a
 * writer. Replay one race with {@code -Dbloomery.seed=N}.
 */
class ReaderRaceSweepTest {
  private static final int SEEDS = Fixtures.LONG ? 3000 : 30;

  private int opens;
  private int manifestReads;

  private static final class Race {
    final SplittableRandom random;
    final SimulatedDisk disk;
    final Options options;
    final History history;
    final Queue<Runnable> background = new ArrayDeque<>();
    final List<Throwable> failures = new ArrayList<>();
    Store writer;
    boolean isInside;

    Race(long seed) {
      ManualClock clock = new ManualClock();
      random = new SplittableRandom(seed);
      disk = new SimulatedDisk(seed);
      history = new History(clock);
      options = Sweeps.options(seed).clock(clock).executor(background::add).build();
      writer = Sweeps.open(disk, FOLDER, options);
    }

    /** Flushes wait for a while, so that writes go on in a second log. */
    void write() {
      switch (random.nextInt(30)) {
        case 0 -> writer.compact();
        case 1 -> writer.sync();
        case 2 -> {
          writer.close();
          background.clear();
          writer = Sweeps.open(disk, FOLDER, options);
        }
        case 3, 4, 5 -> {
          while (!background.isEmpty()) {
            background.remove().run();
          }
        }
        default -> history.write(writer, random);
      }
    }

    Store read() {
      return Sweeps.open(
          disk, FOLDER, options.toBuilder().readOnly(true).executor(task -> {}).build());
    }

    /** Runs {@code other} before some operations, though not inside itself. */
    void interleave(int oneIn, List<Operation> seen, Runnable other) {
      disk.failWhen(
          operation -> {
            if (!isInside && seen.add(operation) && random.nextInt(oneIn) == 0) {
              isInside = true;
              try {
                other.run();
              } catch (RuntimeException | AssertionError e) {
                failures.add(new AssertionError("before " + operation, e));
              }
              isInside = false;
            }
            return false;
          });
    }

    void finish() {
      disk.heal();
      writer.close();
      assertThat(failures).isEmpty();
      assertThat(disk.handles()).isZero();
    }
  }

  @Test
  void aWriterBetweenAnyTwoStepsOfAReaderLeavesItOneMoment() {
    try (Warnings warnings = new Warnings()) {
      Sweeps.forSeeds(SEEDS, this::disturbReaders);
      assertThat(warnings.texts()).isEmpty();
    }
    // An open that nothing disturbs reads the manifest once.
    assertThat(manifestReads).isGreaterThan(opens + opens / 10);
  }

  private void disturbReaders(long seed) {
    Race race = new Race(seed);
    List<Operation> seen = new ArrayList<>();
    race.interleave(
        4, seen, () -> race.random.ints(race.random.nextInt(8)).forEach(i -> race.write()));
    for (int round = 0; round < 4; round++) {
      race.history.synced(); // Here that marks the oldest state that the reader may see.
      int start = seen.size();
      try (Store reader = race.read()) {
        opens++;
        manifestReads +=
            (int) seen.stream().skip(start).filter(each -> each.is(Kind.OPEN, "MANIFEST")).count();
        History moment = race.history.check(reader, true);
        moment.check(reader, false);
      }
      assertThat(Verifier.verify(race.disk, FOLDER).problems()).isEmpty();
    }
    assertThat(seen).noneMatch(each -> each.kind().changesDisk() || each.kind() == Kind.LOCK);
    race.finish();
  }

  @Test
  void aReaderBetweenAnyTwoStepsOfAWriterHasEveryReturnedWrite() {
    Sweeps.forSeeds(
        SEEDS / 6,
        seed -> {
          Race race = new Race(seed);
          race.interleave(
              2,
              new ArrayList<>(),
              () -> {
                try (Store reader = race.read()) {
                  race.history.check(reader, false);
                }
              });
          for (int step = 0; step < 60; step++) {
            race.write();
          }
          race.finish();
        });
  }

  @Test
  void aFileThatIsMissingAndStillListedIsDamage() {
    SimulatedDisk disk = new SimulatedDisk(1);
    try (Store writer = DiskScenario.open(disk)) {
      DiskScenario.write(writer, 0, 5);
      writer.flush();
      Path table = DiskScenario.files(disk, ".sst").get(0);
      disk.delete(table);
      Options readOnly = DiskScenario.OPTIONS.toBuilder().readOnly(true).build();
      assertThatThrownBy(() -> Sweeps.open(disk, FOLDER, readOnly))
          .isInstanceOfSatisfying(
              CorruptionException.class, e -> assertThat(e.file()).isEqualTo(table));
      assertThat(Verifier.verify(disk, FOLDER).problems()).hasSize(1);
    }
    assertThat(disk.handles()).isZero();
  }
}
