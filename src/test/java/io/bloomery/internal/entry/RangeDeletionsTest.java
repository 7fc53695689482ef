package io.bloomery.internal.entry;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.internal.base.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packed range deletions of a table, against a walk through plain lists. */
class RangeDeletionsTest {
  /** Few letters make keys that are equal, start with each other, and follow each other at once. */
  private static final byte[] LETTERS = {0, 1, 'a', (byte) 0xFF};

  private final SplittableRandom random = new SplittableRandom(1);
  private byte[] prefix = Bytes.EMPTY;

  @Test
  void everyQuestionHasTheAnswerOfAWalkThroughTheLayers() {
    for (int trial = 0; trial < 300; trial++) {
      prefix = new byte[trial % 3 * 20];
      long step = 1L << random.nextInt(52);
      List<List<RangeTombstone>> layers =
          randomLayers(random.nextInt(trial % 10 == 0 ? 90 : 6), step);
      List<RangeTombstone> all = layers.stream().flatMap(List::stream).toList();
      RangeDeletionsBuilder builder = new RangeDeletionsBuilder();
      for (List<RangeTombstone> layer : layers) {
        layer.forEach(builder::add);
        builder.endLayer();
      }
      RangeDeletions packed = builder.build();

      assertThat(text(packed.tombstones())).isEqualTo(text(all));
      assertThat(packed.lastSequence())
          .isEqualTo(all.stream().mapToLong(RangeTombstone::sequence).max().orElse(0));
      for (int question = 0; question < 30; question++) {
        byte[] one = randomKey();
        byte[] other = randomKey();
        long reader =
            question % 5 == 0 ? Entry.NEWEST : step * random.nextInt(3 * layers.size() + 2);
        assertThat(text(packed.covering(one, reader))).isEqualTo(text(covering(all, one, reader)));
        if (Bytes.compare(one, other) < 0) {
          assertThat(packed.coversAll(one, other, reader))
              .isEqualTo(coversAll(all, one, other, reader));
          checkCut(packed, layers, one, question % 4 == 0 ? null : other);
        }
      }
    }
  }

  private static void checkCut(
      RangeDeletions packed, List<List<RangeTombstone>> layers, byte[] from, byte[] until) {
    RangeDeletions cut = packed.within(from, until);
    assertThat(IntStream.range(0, cut.layerCount()).mapToObj(layer -> text(cut.layer(layer))))
        .containsExactlyElementsOf(
            layers.stream()
                .map(layer -> text(within(layer, from, until)))
                .filter(layer -> !layer.isEmpty())
                .toList());
    assertThat(packed.largestKeyBetween(from, until))
        .isEqualTo(
            layers.stream()
                .flatMap(layer -> within(layer, from, null).stream())
                .map(each -> RangeTombstone.largestKey(each.end()))
                .filter(largest -> until == null || Bytes.compare(largest, until) < 0)
                .max(Bytes::compare)
                .orElse(null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"apart", "overlapping", "nested"})
  void aSearchAmongThousandsOfLayersLooksAtAFewDozenTombstones(String shape) {
    int layers = 2000;
    int[] looks = {0};
    SegmentTree tree =
        new SegmentTree(
            layers,
            span -> shape.equals("apart") ? 2 * span : span,
            span ->
                switch (shape) {
                  case "apart" -> 2 * span + 1;
                  case "overlapping" -> span + layers;
                  default -> 2 * layers - 1 - span;
                },
            span -> {
              looks[0]++;
              return (long) layers - span;
            });
    for (long reader : List.of(0L, 1L, layers / 2L, Entry.NEWEST)) {
      for (int slot = 0; slot < 2 * layers; slot++) {
        looks[0] = 0;
        tree.newestOver(slot, reader);
        assertThat(looks[0]).isLessThanOrEqualTo(reader == Entry.NEWEST ? 12 : 80);
      }
    }
    assertThat(tree.memoryBytes()).isLessThan(40L * layers);
  }

  /** Each layer has three sequence numbers, so that a reader may see only a part of it. */
  private List<List<RangeTombstone>> randomLayers(int count, long step) {
    List<List<RangeTombstone>> layers = new ArrayList<>();
    for (int layer = count - 1; layer >= 0; layer--) {
      byte[][] bounds = new byte[random.nextInt(12)][];
      Arrays.setAll(bounds, any -> randomKey());
      Arrays.sort(bounds, Bytes::compare);
      List<RangeTombstone> tombstones = new ArrayList<>();
      for (int i = 1; i < bounds.length; i++) {
        if (random.nextBoolean() && !Arrays.equals(bounds[i - 1], bounds[i])) {
          long sequence = step * (3L * layer + random.nextInt(1, 4));
          tombstones.add(new RangeTombstone(bounds[i - 1], bounds[i], sequence));
        }
      }
      layers.add(tombstones);
    }
    return layers;
  }

  private byte[] randomKey() {
    byte[] rest = new byte[random.nextInt(7)];
    for (int i = 0; i < rest.length; i++) {
      rest[i] = LETTERS[random.nextInt(LETTERS.length)];
    }
    return random.nextInt(20) == 0 ? rest : Bytes.concat(prefix, rest);
  }

  private static RangeTombstone covering(List<RangeTombstone> all, byte[] key, long reader) {
    return all.stream()
        .filter(each -> Bytes.compare(each.start(), key) <= 0 && Bytes.compare(key, each.end()) < 0)
        .filter(each -> each.sequence() <= reader)
        .max(Comparator.comparingLong(RangeTombstone::sequence))
        .orElse(null);
  }

  /** A gap can start only at the first key, or where a tombstone ends. */
  private static boolean coversAll(
      List<RangeTombstone> all, byte[] first, byte[] last, long reader) {
    return covering(all, first, reader) != null
        && all.stream()
            .map(RangeTombstone::end)
            .filter(end -> Bytes.compare(first, end) <= 0 && Bytes.compare(end, last) <= 0)
            .allMatch(end -> covering(all, end, reader) != null);
  }

  private static List<RangeTombstone> within(
      List<RangeTombstone> layer, byte[] from, byte[] until) {
    return layer.stream()
        .map(each -> each.from(Bytes.max(from, each.start())))
        .map(each -> until == null ? each : each.until(Bytes.min(until, each.end())))
        .filter(each -> Bytes.compare(each.start(), each.end()) < 0)
        .toList();
  }

  private static List<String> text(List<RangeTombstone> tombstones) {
    return tombstones.stream().map(RangeDeletionsTest::text).toList();
  }

  private static String text(RangeTombstone tombstone) {
    HexFormat hex = HexFormat.of();
    return tombstone == null
        ? "none"
        : hex.formatHex(tombstone.start())
            + " to "
            + hex.formatHex(tombstone.end())
            + " at "
            + tombstone.sequence();
  }
}
