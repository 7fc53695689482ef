package io.bloomery.internal.range;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Guesses the {@link Field} of some keys. A wrong guess only lets more empty ranges pass. */
final class FieldFinder {
  private static final int SAMPLES = 32;
  private static final int MAX_SAMPLES_WITHOUT_ANCHOR = 3;
  private static final int MAX_ANCHORS = 4;
  private static final int MAX_ANCHOR_BYTES = 32;

  private FieldFinder() {}

  /** Finds the first field of the keys from {@code from} up to {@code to}. */
  static Field find(KeyList keys, int from, int to) {
    if (to - from < SAMPLES) {
      return Field.NONE;
    }
    Columns flushLeft = new Columns(keys, from, to, Field.at(0));
    Field fixed = flushLeft.firstField();
    List<Field> anchored =
        anchorsOf(keys, from, to).stream().map(field -> trim(field, keys, from, to)).toList();
    int[] evidence =
        anchored.stream()
            .mapToInt(field -> new Columns(keys, from, to, field).evidence())
            .toArray();
    int most = Arrays.stream(evidence).reduce(fixed.exists() ? flushLeft.evidence() : 0, Math::max);
    if (most == 0) {
      // Each id has only one row, or there is no field.
      Field afterConstant = flushLeft.afterOnlyConstantStretch();
      return afterConstant.exists() || anchored.isEmpty() ? afterConstant : anchored.get(0);
    }
    for (int i = 0; i < evidence.length; i++) {
      if (2 * evidence[i] >= most) {
        return anchored.get(i);
      }
    }
    return fixed;
  }

  /** Returns stretches of one key that nearly all have, in order, but with single bytes last. */
  private static List<Field> anchorsOf(KeyList keys, int from, int to) {
    List<byte[]> samples =
        IntStream.range(0, SAMPLES)
            .mapToObj(i -> keys.get(from + i * (to - from) / SAMPLES))
            .toList();
    int[] partings = IntStream.range(from + 1, to).map(keys::shared).sorted().toArray();
    byte[] model = samples.get(SAMPLES / 2);
    List<Field> anchors = new ArrayList<>();
    // The ids go on at least to where the earliest neighbours part.
    int start = partings[partings.length / SAMPLES];
    while (start < model.length) {
      int end = start;
      while (end < Math.min(model.length, start + MAX_ANCHOR_BYTES)
          && isCommon(new Field(partings[0], Arrays.copyOfRange(model, start, end + 1)), samples)) {
        end++;
      }
      Field field = new Field(partings[0], Arrays.copyOfRange(model, start, end));
      if (end < model.length && isTelling(field, samples)) {
        anchors.add(field);
      }
      start = field.anchor().length > 1 ? end : start + 1;
    }
    // The one key's id may have, by chance, what the others have later.
    return anchors.stream()
        .filter(field -> anchors.stream().noneMatch(other -> isPieceOf(field, other.anchor())))
        .sorted(
            Comparator.<Field, Boolean>comparing(field -> field.anchor().length == 1)
                .thenComparing(field -> medianStart(field, samples)))
        .limit(MAX_ANCHORS)
        .toList();
  }

  private static boolean isPieceOf(Field field, byte[] longer) {
    byte[] piece = field.anchor();
    return piece.length > 1
        && piece.length < longer.length
        && new Field(0, piece).startIn(longer) != Field.NOWHERE;
  }

  /** Drops the last bytes of an anchor if some keys lack only those, as when a year has turned. */
  private static Field trim(Field field, KeyList keys, int from, int to) {
    Field trimmed = field;
    long have = countWith(field, keys, from, to);
    for (int length = field.anchor().length - 1; length > 1 && have < to - from; length--) {
      Field shorter = new Field(field.position(), Arrays.copyOf(field.anchor(), length));
      long more = countWith(shorter, keys, from, to);
      if (more > have) {
        trimmed = shorter;
        have = more;
      }
    }
    return trimmed;
  }

  private static long countWith(Field field, KeyList keys, int from, int to) {
    return IntStream.range(from, to)
        .filter(i -> field.startIn(keys.get(i)) != Field.NOWHERE)
        .count();
  }

  private static int medianStart(Field field, List<byte[]> samples) {
    return samples.stream().mapToInt(field::startIn).sorted().toArray()[SAMPLES / 2];
  }

  private static boolean isCommon(Field field, List<byte[]> samples) {
    return samples.stream().filter(key -> field.startIn(key) == Field.NOWHERE).count()
        <= MAX_SAMPLES_WITHOUT_ANCHOR;
  }

  /**
   * A short anchor must have a delimiter, since a long id has any digit somewhere. And it must move
   * about: the dashes of a UUID stay in their place, within the id.
   */
  private static boolean isTelling(Field field, List<byte[]> samples) {
    byte[] anchor = field.anchor();
    return anchor.length >= 3
        || (IntStream.range(0, anchor.length).anyMatch(i -> !Character.isLetterOrDigit(anchor[i]))
            && samples.stream().map(field::startIn).distinct().count() > 1);
  }
}
