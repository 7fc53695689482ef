package io.bloomery.internal.entry;

import static io.bloomery.rig.Fixtures.hexOf;
import static io.bloomery.rig.Version.cursorOver;
import static io.bloomery.rig.Version.deletion;
import static io.bloomery.rig.Version.drain;
import static io.bloomery.rig.Version.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.error.StoreException;
import io.bloomery.rig.CloseKeys;
import io.bloomery.rig.Sweeps;
import io.bloomery.rig.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MergingCursorTest {
  private int reads;

  @Test
  void runsInterleaveInTheOrderOfUnsignedBytes() {
    EntryCursor merged =
        forward(run(put("7f", 1), put("ff", 2)), run(put("", 3), put("7f00", 4), put("80", 5)));

    assertThat(drain(merged))
        .containsExactly(put("", 3), put("7f", 1), put("7f00", 4), put("80", 5), put("ff", 2));
  }

  @Test
  void everyVersionOfAKeyComesOutNewestFirst() {
    EntryCursor merged = forward(run(put("aa", 3), put("aa", 1)), run(deletion("aa", 2)));

    assertThat(drain(merged)).containsExactly(put("aa", 3), deletion("aa", 2), put("aa", 1));
  }

  @Test
  void inReverseTheLastKeyAndTheOldestVersionComeFirst() {
    List<EntryCursor> runs = List.of(run(put("aa", 2)), run(put("bb", 3), put("aa", 1)));

    assertThat(drain(new MergingCursor(runs, true)))
        .containsExactly(put("bb", 3), put("aa", 1), put("aa", 2));
  }

  @Test
  void emptyRunsAddNothing() {
    assertThat(drain(forward())).isEmpty();
    assertThat(drain(forward(run(), run()))).isEmpty();
    assertThat(drain(forward(run(), run(put("aa", 1)), run()))).containsExactly(put("aa", 1));
  }

  @Test
  void theEndStaysTheEnd() {
    EntryCursor merged = forward(run(put("aa", 1)));

    assertThat(drain(merged)).hasSize(1);
    assertThat(merged.next()).isNull();
  }

  @Test
  void aRunIsReadOnlyWhenItsNextEntryIsNeeded() {
    EntryCursor merged =
        forward(counted(run(put("aa", 1), put("bb", 2))), counted(run(put("cc", 3))));
    assertThat(reads).isZero();

    merged.next();
    assertThat(reads).isEqualTo(2);

    merged.next();
    assertThat(reads).isEqualTo(3);
  }

  @Test
  void aFailedReadIsNotTakenForTheEndOfARun() {
    StoreException failure = new StoreException("cannot read");
    EntryCursor failsAfterOne =
        () -> {
          if (reads++ > 0) {
            throw failure;
          }
          return put("aa", 1).toEntry();
        };
    EntryCursor merged = forward(failsAfterOne, run(put("bb", 2)));

    assertThat(Version.of(merged.next())).isEqualTo(put("aa", 1));
    assertThatThrownBy(merged::next).isSameAs(failure);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anyNumberOfRunsMergeIntoTheSortedListOfTheirEntries(boolean reversed) {
    Comparator<Version> order = reversed ? Version.ORDER.reversed() : Version.ORDER;
    Sweeps.forSeeds(
        100,
        seed -> {
          SplittableRandom random = new SplittableRandom(seed);
          CloseKeys keys = new CloseKeys(random);
          List<Version> all = new ArrayList<>();
          List<EntryCursor> runs = new ArrayList<>();
          while (runs.size() <= seed % 20) {
            List<Version> run = new ArrayList<>();
            for (int left = random.nextInt(12); left > 0; left--) {
              run.add(put(hexOf(keys.next()), all.size() + left));
            }
            run.sort(order);
            all.addAll(run);
            runs.add(cursorOver(run));
          }
          all.sort(order);

          assertThat(drain(new MergingCursor(runs, reversed))).isEqualTo(all);
        });
  }

  private EntryCursor counted(EntryCursor cursor) {
    return () -> {
      reads++;
      return cursor.next();
    };
  }

  private static EntryCursor run(Version... versions) {
    return cursorOver(List.of(versions));
  }

  private static EntryCursor forward(EntryCursor... runs) {
    return new MergingCursor(List.of(runs), false);
  }
}
