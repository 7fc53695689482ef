package io.bloomery.internal.compaction;

import static io.bloomery.rig.Fixtures.hexOf;
import static io.bloomery.rig.Version.cursorOver;
import static io.bloomery.rig.Version.deletion;
import static io.bloomery.rig.Version.drain;
import static io.bloomery.rig.Version.put;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.version.Retention;
import io.bloomery.rig.CloseKeys;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.Sweeps;
import io.bloomery.rig.Version;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PruningCursorTest {
  private static final long NOW = 100;

  private final List<ReadPoint> snapshots = new ArrayList<>();
  private final Set<String> inOlderRuns = new HashSet<>();
  private final List<String> askedOfOlderRuns = new ArrayList<>();

  @Test
  void nothingComesOfNothing() {
    assertThat(prune()).isEmpty();
  }

  @Test
  void withoutSnapshotsOnlyTheNewestVersionOfEachKeyStays() {
    assertThat(prune(put("", 2), put("", 1), put("00", 5), deletion("00", 4), put("00", 3)))
        .containsExactly(put("", 2), put("00", 5));
  }

  @Test
  void eachSnapshotKeepsTheOneVersionThatItSees() {
    snapshots.addAll(List.of(new ReadPoint(6, NOW, true), new ReadPoint(2, NOW, true)));

    assertThat(prune(put("aa", 8), put("aa", 7), put("aa", 4), put("aa", 3), put("aa", 2)))
        .containsExactly(put("aa", 8), put("aa", 4), put("aa", 2));
  }

  @Test
  void aDeletionWithNothingToHideGoesAndTakesOlderVersionsAlong() {
    assertThat(prune(deletion("aa", 2), put("aa", 1), put("bb", 3))).containsExactly(put("bb", 3));
  }

  @Test
  void aDeletionStaysWhileAnOlderRunMayHoldItsKey() {
    inOlderRuns.add("bb");

    assertThat(prune(deletion("aa", 1), deletion("bb", 3), put("bb", 2)))
        .containsExactly(deletion("bb", 3));
  }

  @Test
  void aDeletionStaysOnlyForASnapshotThatIsOlder() {
    snapshots.add(new ReadPoint(3, NOW, true));

    assertThat(prune(deletion("aa", 4), put("aa", 1), deletion("bb", 3), put("bb", 2)))
        .containsExactly(deletion("aa", 4), put("aa", 1));
  }

  @Test
  void aDeletionGoesEvenUnderAnOlderSnapshotIfItHidesNothingFromIt() {
    snapshots.add(new ReadPoint(1, NOW, true));

    assertThat(prune(deletion("aa", 3), put("aa", 2))).isEmpty();
  }

  @Test
  void ofTwoDeletionsInARowTheOlderServesEveryReader() {
    snapshots.addAll(List.of(new ReadPoint(1, NOW, true), new ReadPoint(2, NOW, true)));

    assertThat(prune(deletion("aa", 3), deletion("aa", 2), put("aa", 1)))
        .containsExactly(deletion("aa", 2), put("aa", 1));
  }

  @Test
  void aValueGoesAtTheMomentOfItsExpiryAndUncoversNothing() {
    Version live = put("bb", 3).expiringAt(NOW + 1);

    assertThat(prune(put("aa", 2).expiringAt(NOW), put("aa", 1), live)).containsExactly(live);
  }

  @Test
  void anExpiredValueBecomesADeletionWhileAnOlderRunMayHoldItsKey() {
    inOlderRuns.add("aa");

    assertThat(prune(put("aa", 2).expiringAt(NOW), put("aa", 1)))
        .containsExactly(deletion("aa", 2));
  }

  @Test
  void anExpiredValueBecomesADeletionWhileASnapshotKeepsAnOlderVersion() {
    snapshots.add(new ReadPoint(1, NOW, true));

    assertThat(prune(put("aa", 2).expiringAt(NOW), put("aa", 1)))
        .containsExactly(deletion("aa", 2), put("aa", 1));
  }

  @Test
  void aValueStaysForASnapshotTakenBeforeItsExpiry() {
    snapshots.add(new ReadPoint(2, 50, true));
    Version seen = put("aa", 1).expiringAt(51);

    assertThat(prune(seen, put("bb", 2).expiringAt(50))).containsExactly(seen);
  }

  @Test
  void olderRunsAreAskedOnlyWhenTheAnswerDecides() {
    snapshots.add(new ReadPoint(4, NOW, true));

    prune(
        put("aa", 2),
        deletion("aa", 1),
        deletion("bb", 5),
        put("bb", 1),
        deletion("cc", 4),
        deletion("cc", 3));

    assertThat(askedOfOlderRuns).containsExactly("cc");
  }

  @Test
  void everyReaderSeesWhatItSawAndNothingStaysThatAllOverlook() {
    Sweeps.forSeeds(
        200,
        seed -> {
          List<Version> written = drawScenario(new SplittableRandom(seed));
          List<Version> kept = prune(written.toArray(Version[]::new));

          List<ReadPoint> readers = new ArrayList<>(snapshots);
          readers.add(new ReadPoint(Entry.NEWEST, NOW, true));
          readers.add(new ReadPoint(Entry.NEWEST, NOW + 10, true));
          Set<Version> reached = new HashSet<>();
          for (ReadPoint reader : readers) {
            assertThat(seenBy(reader, kept)).as("%s", reader).isEqualTo(seenBy(reader, written));
            reached.addAll(newestFor(reader, kept).values());
          }
          assertThat(kept)
              .isSortedAccordingTo(Version.ORDER)
              .allMatch(reached::contains, "is the newest version for some reader")
              .allMatch(
                  version -> hasAUse(version, kept, readers), "is live or may hide something");
        });
  }

  /** Draws the snapshots and the keys of older runs, and returns the entries to prune. */
  private List<Version> drawScenario(SplittableRandom random) {
    List<String> keys =
        Stream.generate(new CloseKeys(random)::next).limit(8).map(Fixtures::hexOf).toList();
    inOlderRuns.clear();
    inOlderRuns.addAll(keys.subList(0, random.nextInt(keys.size())));
    snapshots.clear();
    for (int left = random.nextInt(5); left > 0; left--) {
      snapshots.add(new ReadPoint(random.nextInt(42), NOW - random.nextInt(10), true));
    }
    List<Version> written = new ArrayList<>();
    for (int sequence = 1; sequence <= 40; sequence++) {
      String key = keys.get(random.nextInt(keys.size()));
      written.add(
          switch (random.nextInt(3)) {
            case 0 -> put(key, sequence);
            case 1 -> put(key, sequence).expiringAt(NOW + random.nextInt(-12, 12));
            default -> deletion(key, sequence);
          });
    }
    written.sort(Version.ORDER);
    return written;
  }

  /** Returns the value of each key that {@code reader} finds, here or else in the older runs. */
  private Map<String, String> seenBy(ReadPoint reader, List<Version> versions) {
    Map<String, String> seen = new TreeMap<>();
    inOlderRuns.forEach(key -> seen.put(key, "from an older run"));
    for (Version newest : newestFor(reader, versions).values()) {
      if (isLiveFor(reader, newest)) {
        seen.put(newest.key(), newest.value());
      } else {
        seen.remove(newest.key());
      }
    }
    return seen;
  }

  private boolean hasAUse(Version version, List<Version> kept, List<ReadPoint> readers) {
    if (version.value() != null) {
      return readers.stream().anyMatch(reader -> isLiveFor(reader, version));
    }
    return kept.stream()
        .skip(kept.indexOf(version) + 1)
        .findFirst()
        .filter(next -> next.key().equals(version.key()))
        .map(next -> next.value() != null)
        .orElse(inOlderRuns.contains(version.key()));
  }

  private static Map<String, Version> newestFor(ReadPoint reader, List<Version> versions) {
    Map<String, Version> newest = new TreeMap<>();
    versions.stream()
        .filter(version -> version.sequence() <= reader.sequence())
        .forEach(version -> newest.putIfAbsent(version.key(), version));
    return newest;
  }

  private static boolean isLiveFor(ReadPoint reader, Version version) {
    return version.value() != null && reader.time() < version.expiresAt();
  }

  private List<Version> prune(Version... versions) {
    Retention retention = new Retention(snapshots, NOW);
    return drain(new PruningCursor(cursorOver(List.of(versions)), retention, this::olderMayHold));
  }

  private boolean olderMayHold(byte[] key) {
    askedOfOlderRuns.add(hexOf(key));
    return inOlderRuns.contains(hexOf(key));
  }
}
