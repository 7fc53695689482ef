package io.bloomery.rig;

import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.FileBusyException;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.rig.SimulatedDisk.Kind;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A sweep proves nothing if its disk is kinder than it claims to be. */
class SimulatedDiskTest {
  private static final Path ROOT = Path.of("/").toAbsolutePath();
  private static final Path FILE = ROOT.resolve("a");
  private static final int PAGE = 16;

  private final SimulatedDisk disk = new SimulatedDisk(0);
  private final byte[] data = noise(0, 2 * PAGE);

  @Test
  void eachUnsyncedPageSurvivesOnItsOwn() {
    WritableFile file = disk.create(FILE);
    disk.syncDirectory(ROOT);
    file.append(data, data.length);
    assertThat(survivingPages(disk.afterKill())).hasSize(4);

    file.sync();
    assertThat(survivingPages(disk)).containsExactly(List.of(true, true));
  }

  @Test
  void aFailedSyncDropsPagesThatTheCacheStillShows() {
    Set<List<Boolean>> outcomes = new HashSet<>();
    for (int run = 0; run < 50; run++) {
      WritableFile file = disk.create(FILE);
      file.sync();
      disk.syncDirectory(ROOT);
      file.append(data, data.length);
      disk.failWhen(operation -> operation.kind() == Kind.SYNC);
      assertThatThrownBy(file::sync).isInstanceOf(StoreException.class);
      disk.heal();
      file.sync();

      assertThat(disk.bytesOf(FILE)).isEqualTo(data);
      outcomes.addAll(survivingPages(disk));
    }
    assertThat(outcomes).hasSize(4);
  }

  @Test
  void eachUnsyncedCreateRenameLinkAndDeleteSurvivesOnItsOwn() {
    List.of("a", "b", "c").forEach(name -> disk.replace(ROOT.resolve(name), data));
    disk.rename(ROOT.resolve("a"), ROOT.resolve("renamed"));
    disk.link(ROOT.resolve("b"), ROOT.resolve("linked"));
    disk.delete(ROOT.resolve("c"));
    disk.create(ROOT.resolve("created")).close();

    Set<List<String>> listings = new HashSet<>();
    for (int crash = 0; crash < 300; crash++) {
      listings.add(disk.afterPowerLoss().list(ROOT));
    }
    assertThat(listings).hasSize(16);
  }

  private Set<List<Boolean>> survivingPages(SimulatedDisk source) {
    Set<List<Boolean>> outcomes = new HashSet<>();
    for (int crash = 0; crash < 200; crash++) {
      byte[] left = Arrays.copyOf(source.afterPowerLoss().bytesOf(FILE), data.length);
      outcomes.add(
          List.of(
              Arrays.equals(left, 0, PAGE, data, 0, PAGE),
              Arrays.equals(left, PAGE, 2 * PAGE, data, PAGE, 2 * PAGE)));
    }
    return outcomes;
  }

  @Test
  void underWindowsRulesAnOpenFileStaysAndARenameMayBeRefusedOnce() {
    SimulatedDisk windows = SimulatedDisk.windows(0);
    Path other = ROOT.resolve("b");
    windows.replace(other, data);
    WritableFile open = windows.create(FILE);
    assertThatThrownBy(() -> windows.delete(FILE)).isInstanceOf(AssertionError.class);
    assertThatThrownBy(() -> windows.rename(other, FILE)).isInstanceOf(AssertionError.class);
    open.close();
    assertThatThrownBy(() -> IntStream.range(0, 100).forEach(i -> windows.rename(FILE, FILE)))
        .isInstanceOf(FileBusyException.class);
    windows.rename(other, FILE);
  }

  @Test
  void underWindowsRulesNamesSurviveInOrderAndOnlyAFileCanBeSynced() {
    SimulatedDisk windows = SimulatedDisk.windows(0);
    WritableFile first = windows.create(FILE);
    windows.create(ROOT.resolve("b")).close();
    assertThat(windows.syncDirectory(ROOT)).isFalse();
    assertThat(
            IntStream.range(0, 100).mapToObj(i -> windows.afterPowerLoss().list(ROOT)).distinct())
        .containsExactlyInAnyOrder(List.of(), List.of("a"), List.of("a", "b"));
    first.sync();
    assertThat(IntStream.range(0, 100).mapToObj(i -> windows.afterPowerLoss().list(ROOT)))
        .containsOnly(List.of("a", "b"));
  }
}
