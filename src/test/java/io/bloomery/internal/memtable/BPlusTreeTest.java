package io.bloomery.internal.memtable;

import static io.bloomery.rig.Fixtures.hex;
import static io.bloomery.rig.Fixtures.hexOf;
import static io.bloomery.rig.Version.deletion;
import static io.bloomery.rig.Version.drain;
import static io.bloomery.rig.Version.put;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.rig.CloseKeys;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.Sweeps;
import io.bloomery.rig.Version;
import java.util.ArrayList;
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
class BPlusTreeTest {
  @Test
  void anEmptyTreeHoldsNothing() {
    BPlusTree tree = new BPlusTree();

    assertThat(find(tree, "", Entry.NEWEST)).isNull();
    assertThat(drain(tree.forwardFrom(hex(""), Entry.NEWEST))).isEmpty();
    assertThat(drain(tree.backwardFrom(null))).isEmpty();
  }

  @Test
  void aLookupFindsTheNewestVersionThatItsSequenceAllows() {
    BPlusTree tree = treeOf(put("aa", 2), deletion("aa", 4), put("aa", 6), put("bb", 1));

    assertThat(find(tree, "aa", Entry.NEWEST)).isEqualTo(put("aa", 6));
    assertThat(find(tree, "aa", 5)).isEqualTo(deletion("aa", 4));
    assertThat(find(tree, "aa", 2)).isEqualTo(put("aa", 2));
    assertThat(find(tree, "aa", 1)).isNull();
    assertThat(find(tree, "ab", Entry.NEWEST)).isNull();
  }

  @Test
  void forwardIncludesEveryVersionOfItsKeyAndBackwardNone() {
    BPlusTree tree = treeOf(put("bb", 1), put("aa", 2), put("cc", 3), put("bb", 4), put("aa", 5));

    assertThat(drain(tree.forwardFrom(hex("bb"), Entry.NEWEST)))
        .containsExactly(put("bb", 4), put("bb", 1), put("cc", 3));
    assertThat(drain(tree.backwardFrom(hex("bb")))).containsExactly(put("aa", 2), put("aa", 5));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 7, 8, 15, 16, 17})
  void keysSortAsUnsignedBytesAfterATieOfAnyLength(int length) {
    String tie = "55".repeat(length);
    BPlusTree tree =
        treeOf(put(tie + "80", 1), put(tie, 2), put(tie + "7f", 3), put(tie + "00", 4));

    assertThat(drain(tree.forwardFrom(hex(""), Entry.NEWEST)))
        .containsExactly(put(tie, 2), put(tie + "00", 4), put(tie + "7f", 3), put(tie + "80", 1));
  }

  @Test
  void backwardFromTheEndIncludesKeysOfAllOnes() {
    Version sixteen = put("ff".repeat(16), 1);
    Version seventeen = put("ff".repeat(17), 2);

    assertThat(drain(treeOf(sixteen, seventeen).backwardFrom(null)))
        .containsExactly(seventeen, sixteen);
  }

  @Test
  void anEntryIsCopiedInWhateverItsSize() {
    List<Version> versions =
        List.of(
            new Version("aa", 1, "", 77),
            new Version("bb", 2, "large".repeat(20_000), Entry.NEVER),
            put("cc", 3));
    BPlusTree tree = new BPlusTree();
    for (Version version : versions) {
      Entry entry = version.toEntry();
      assertThat(tree.add(entry, null)).isGreaterThanOrEqualTo(entry.encodedLength());
      Arrays.fill(entry.array(), (byte) 0);
    }

    assertThat(drain(tree.forwardFrom(hex(""), Entry.NEWEST))).isEqualTo(versions);
  }

  @Test
  void answersAsASortedSetDoes() {
    Sweeps.forSeeds(
        20,
        seed -> {
          SplittableRandom random = new SplittableRandom(seed);
          CloseKeys keys = new CloseKeys(random);
          BPlusTree tree = new BPlusTree();
          NavigableSet<Version> model = new TreeSet<>(Version.ORDER);
          for (int sequence = 1; sequence <= 1500; sequence++) {
            Version version = put(hexOf(keys.next()), sequence);
            tree.add(version.toEntry(), null);
            model.add(version);
            assertSameLookup(tree, model, hexOf(keys.next()), random.nextInt(sequence + 1));
            if (sequence % 300 == 0) {
              assertSameScans(tree, model, hexOf(keys.next()));
            }
          }
          assertThat(drain(tree.backwardFrom(null))).isEqualTo(List.copyOf(model.descendingSet()));
        });
  }

  /** Enough keys for three levels of branches, with prefixes that grow and shrink between nodes. */
  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1})
  void keysThatShareLongStartsStayInOrderHoweverTheyArrive(int direction) {
    SplittableRandom random = new SplittableRandom(1);
    List<String> keys = new ArrayList<>();
    for (int i = 0; i < 30_000; i++) {
      int tenant = random.nextInt(40);
      keys.add(
          "ab".repeat(20)
              + "%02x".formatted(tenant)
              + "00".repeat(tenant)
              + "%08x".formatted(random.nextInt(2000)).substring(0, 8 - 2 * random.nextInt(2)));
    }
    keys.sort((a, b) -> direction * a.compareTo(b));
    BPlusTree tree = new BPlusTree();
    NavigableSet<Version> model = new TreeSet<>(Version.ORDER);
    // As in a batch, the places of several keys are found before any of them is added.
    for (int first = 0, end; first < keys.size(); first = end) {
      end = Math.min(keys.size(), first + 1 + random.nextInt(64));
      BPlusTree.Slot[] early =
          tree.slotsFor(
              keys.subList(first, end).stream().map(key -> Mutation.delete(hex(key))).toList());
      for (int i = first; i < end; i++) {
        Version version = put(keys.get(i), i + 1);
        tree.add(version.toEntry(), early[i - first]);
        model.add(version);
      }
    }
    keys.forEach(key -> assertSameLookup(tree, model, key, random.nextInt(keys.size())));
    assertSameScans(tree, model, keys.get(keys.size() / 2));
    assertThat(tree.estimateCount(hex(""), hex("ff"))).isEqualTo(keys.size());
  }

  /**
   * Keys are added in rising order just before the last key, which is where a search for that key
   * ends. There are enough of them for the arena to outgrow its array of chunks.
   */
  @Test
  void aReaderBesideTheWriterMissesNothingThatWasAdded() throws Exception {
    List<Version> rising =
        IntStream.range(0, 20_000).mapToObj(i -> put(hexOf(Fixtures.key(i)), i + 2)).toList();
    Version last = put("ff", 1);
    BPlusTree tree = treeOf(rising.get(0), last);
    AtomicInteger newest = new AtomicInteger();
    Phaser start = new Phaser(2);
    AtomicBoolean written = new AtomicBoolean();
    Runnable writer =
        () -> {
          try {
            start.arriveAndAwaitAdvance();
            for (int i = 1; i < rising.size(); i++) {
              tree.add(rising.get(i).toEntry(), null);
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
            assertThat(find(tree, last.key(), Entry.NEWEST)).isEqualTo(last);
            assertThat(find(tree, added.key(), Entry.NEWEST)).isEqualTo(added);
            assertThat(Version.of(tree.backwardFrom(hex(last.key())).next()).sequence())
                .isGreaterThanOrEqualTo(added.sequence());
            assertThat(drain(tree.forwardFrom(hex(added.key()), Entry.NEWEST)))
                .startsWith(added)
                .endsWith(last)
                .isSortedAccordingTo(Version.ORDER);
          } while (!written.get());
        };

    Fixtures.onThreads(2, thread -> (thread == 0 ? writer : reader).run());

    assertThat(drain(tree.forwardFrom(hex(""), Entry.NEWEST))).hasSize(rising.size() + 1);
  }

  private static void assertSameLookup(
      BPlusTree tree, NavigableSet<Version> model, String key, long sequence) {
    Version next = model.ceiling(put(key, sequence));
    assertThat(find(tree, key, sequence))
        .isEqualTo(next != null && next.key().equals(key) ? next : null);
  }

  private static void assertSameScans(BPlusTree tree, NavigableSet<Version> model, String key) {
    Version start = put(key, Entry.NEWEST);
    assertThat(drain(tree.forwardFrom(hex(key), Entry.NEWEST)))
        .isEqualTo(List.copyOf(model.tailSet(start)));
    assertThat(drain(tree.backwardFrom(hex(key))))
        .isEqualTo(List.copyOf(model.headSet(start, false).descendingSet()));
  }

  private static BPlusTree treeOf(Version... versions) {
    BPlusTree tree = new BPlusTree();
    for (Version version : versions) {
      tree.add(version.toEntry(), null);
    }
    return tree;
  }

  private static Version find(BPlusTree tree, String key, long sequence) {
    return Version.of(tree.find(hex(key), sequence));
  }
}
