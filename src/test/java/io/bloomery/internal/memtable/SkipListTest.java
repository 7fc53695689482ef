package io.bloomery.internal.memtable;

import static io.bloomery.rig.Fixtures.hex;
import static io.bloomery.rig.Fixtures.hexOf;
import static io.bloomery.rig.Version.deletion;
import static io.bloomery.rig.Version.drain;
import static io.bloomery.rig.Version.put;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.internal.entry.Entry;
import io.bloomery.rig.CloseKeys;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.Sweeps;
import io.bloomery.rig.Version;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A wrong link can make a search go round for ever, hence the timeout. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SkipListTest {
  @Test
  void anEmptyListHoldsNothing() {
    SkipList list = new SkipList();

    assertThat(find(list, "", Entry.NEWEST)).isNull();
    assertThat(drain(list.forwardFrom(hex(""), Entry.NEWEST))).isEmpty();
    assertThat(drain(list.backwardFrom(null))).isEmpty();
  }

  @Test
  void aLookupFindsTheNewestVersionThatItsSequenceAllows() {
    SkipList list = listOf(put("aa", 2), deletion("aa", 4), put("aa", 6), put("bb", 1));

    assertThat(find(list, "aa", Entry.NEWEST)).isEqualTo(put("aa", 6));
    assertThat(find(list, "aa", 5)).isEqualTo(deletion("aa", 4));
    assertThat(find(list, "aa", 2)).isEqualTo(put("aa", 2));
    assertThat(find(list, "aa", 1)).isNull();
    assertThat(find(list, "ab", Entry.NEWEST)).isNull();
  }

  @Test
  void forwardIncludesEveryVersionOfItsKeyAndBackwardNone() {
    SkipList list = listOf(put("bb", 1), put("aa", 2), put("cc", 3), put("bb", 4), put("aa", 5));

    assertThat(drain(list.forwardFrom(hex("bb"), Entry.NEWEST)))
        .containsExactly(put("bb", 4), put("bb", 1), put("cc", 3));
    assertThat(drain(list.backwardFrom(hex("bb")))).containsExactly(put("aa", 2), put("aa", 5));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 7, 8, 15, 16, 17})
  void keysSortAsUnsignedBytesAfterATieOfAnyLength(int length) {
    String tie = "55".repeat(length);
    SkipList list = listOf(put(tie + "80", 1), put(tie, 2), put(tie + "7f", 3), put(tie + "00", 4));

    assertThat(drain(list.forwardFrom(hex(""), Entry.NEWEST)))
        .containsExactly(put(tie, 2), put(tie + "00", 4), put(tie + "7f", 3), put(tie + "80", 1));
  }

  @Test
  void backwardFromTheEndIncludesKeysOfAllOnes() {
    Version sixteen = put("ff".repeat(16), 1);
    Version seventeen = put("ff".repeat(17), 2);

    assertThat(drain(listOf(sixteen, seventeen).backwardFrom(null)))
        .containsExactly(seventeen, sixteen);
  }

  @Test
  void anEntryIsCopiedInWhateverItsSize() {
    List<Version> versions =
        List.of(
            new Version("aa", 1, "", 77),
            new Version("bb", 2, "large".repeat(20_000), Entry.NEVER),
            put("cc", 3));
    SkipList list = new SkipList();
    for (Version version : versions) {
      Entry entry = version.toEntry();
      assertThat(list.add(entry)).isGreaterThan(entry.encodedLength());
      Arrays.fill(entry.array(), (byte) 0);
    }

    assertThat(drain(list.forwardFrom(hex(""), Entry.NEWEST))).isEqualTo(versions);
  }

  @Test
  void answersAsASortedSetDoes() {
    Sweeps.forSeeds(
        20,
        seed -> {
          SplittableRandom random = new SplittableRandom(seed);
          CloseKeys keys = new CloseKeys(random);
          SkipList list = new SkipList();
          NavigableSet<Version> model = new TreeSet<>(Version.ORDER);
          for (int sequence = 1; sequence <= 300; sequence++) {
            Version version = put(hexOf(keys.next()), sequence);
            list.add(version.toEntry());
            model.add(version);
            assertSameLookup(list, model, hexOf(keys.next()), random.nextInt(sequence + 1));
            if (sequence % 60 == 0) {
              assertSameScans(list, model, hexOf(keys.next()));
            }
          }
          assertThat(drain(list.backwardFrom(null))).isEqualTo(List.copyOf(model.descendingSet()));
        });
  }

  /**
   * Keys are added in rising order just before the last key, which is where a search for that key
   * ends. There are enough of them for the arena to outgrow its arrays of chunks and pages.
   */
  @Test
  void aReaderBesideTheWriterMissesNothingThatWasAdded() throws Exception {
    List<Version> rising =
        IntStream.range(0, 20_000).mapToObj(i -> put(hexOf(Fixtures.key(i)), i + 2)).toList();
    Version last = put("ff", 1);
    SkipList list = listOf(rising.get(0), last);
    AtomicInteger newest = new AtomicInteger();
    Phaser start = new Phaser(2);
    AtomicBoolean written = new AtomicBoolean();
    Runnable writer =
        () -> {
          try {
            start.arriveAndAwaitAdvance();
            for (int i = 1; i < rising.size(); i++) {
              list.add(rising.get(i).toEntry());
              newest.set(i);
            }
          } finally {
            written.set(true);
          }
        };
    Runnable reader =
        () -> {
          start.arriveAndAwaitAdvance();
          do {
            Version added = rising.get(newest.get());
            assertThat(find(list, last.key(), Entry.NEWEST)).isEqualTo(last);
            assertThat(find(list, added.key(), Entry.NEWEST)).isEqualTo(added);
            assertThat(Version.of(list.backwardFrom(hex(last.key())).next()).sequence())
                .isGreaterThanOrEqualTo(added.sequence());
            assertThat(drain(list.forwardFrom(hex(added.key()), Entry.NEWEST)))
                .startsWith(added)
                .endsWith(last)
                .isSortedAccordingTo(Version.ORDER);
          } while (!written.get());
        };

    Fixtures.onThreads(2, thread -> (thread == 0 ? writer : reader).run());

    assertThat(drain(list.forwardFrom(hex(""), Entry.NEWEST))).hasSize(rising.size() + 1);
  }

  private static void assertSameLookup(
      SkipList list, NavigableSet<Version> model, String key, long sequence) {
    Version next = model.ceiling(put(key, sequence));
    assertThat(find(list, key, sequence))
        .isEqualTo(next != null && next.key().equals(key) ? next : null);
  }

  private static void assertSameScans(SkipList list, NavigableSet<Version> model, String key) {
    Version start = put(key, Entry.NEWEST);
    assertThat(drain(list.forwardFrom(hex(key), Entry.NEWEST)))
        .isEqualTo(List.copyOf(model.tailSet(start)));
    assertThat(drain(list.backwardFrom(hex(key))))
        .isEqualTo(List.copyOf(model.headSet(start, false).descendingSet()));
  }

  private static SkipList listOf(Version... versions) {
    SkipList list = new SkipList();
    for (Version version : versions) {
      list.add(version.toEntry());
    }
    return list;
  }

  private static Version find(SkipList list, String key, long sequence) {
    return Version.of(list.find(hex(key), sequence));
  }
}
