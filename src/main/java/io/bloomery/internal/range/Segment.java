package io.bloomery.internal.range;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.SortedKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys that share one {@link KeyCode}, in groups that have a trie each. Immutable. */
final class Segment {
  private static final int MIN_GROUP = 128;
  private static final int MAX_GROUP = 256;

  /** So many groups share one guess at a {@link Field}. Other keys of the table may differ. */
  private static final int GROUPS_PER_FIELD = 8;

  private static final int MIN_SAMPLE_BITS = 2;

  /** The code may take this part of the memory. */
  private static final int CODE_IS_ONE_IN = 5;

  /** The objects themselves, and the spare words of the tries. */
  private static final int OVERHEAD_BYTES = 256;

  /** Group g has the keys from bound g up to bound g + 1. */
  private final SortedKeys bounds;

  private final KeyCode code;
  private final Field[] fields;
  private final BitString tries;

  /** Where each group's trie starts, and then where the last ends. */
  private final int[] starts;

  private Segment(SortedKeys bounds, KeyCode code, Field[] fields, BitString tries, int[] starts) {
    this.fields = fields;
    this.bounds = bounds;
    this.code = code;
    this.tries = tries;
    this.starts = starts;
  }

  /** Returns null if these keys need more than {@code maxBytes}. */
  static @Nullable Segment build(KeyList keys, long maxBytes) {
    int[] firsts = firstKeysOfGroups(keys);
    int groups = firsts.length - 1;
    int[] starts = new int[groups + 1];
    List<byte[]> bounds = boundsOf(keys, firsts);
    SortedKeys searchable = new SortedKeys(bounds);
    KeyCode code = KeyCodeTrainer.train(keys, maxBytes / CODE_IS_ONE_IN);
    Field[] fields = fieldsOf(keys, firsts);
    long maxBits = Byte.SIZE * (maxBytes - bytesBesideTries(searchable, code, fields, starts));

    BitString tries = new BitString();
    int sampleBits = Byte.MAX_VALUE;
    for (int group = 0; group < groups; group++) {
      Field field = fields[group / GROUPS_PER_FIELD];
      int skipped = Bytes.sharedLength(bounds.get(group), bounds.get(group + 1));
      TrieWriter writer =
          new TrieWriter(keys, firsts[group], firsts[group + 1], skipped, code, field);
      // What one group leaves of its share, the next may use.
      long room = maxBits * firsts[group + 1] / keys.size() - tries.length();
      sampleBits = Math.min(writer.maxSampleBits(), sampleBits + 1);
      while (sampleBits > MIN_SAMPLE_BITS && writer.bitsWith(sampleBits) > room) {
        sampleBits--;
      }
      writer.writeTo(tries, sampleBits);
      starts[group + 1] = tries.length();
    }
    return tries.length() > maxBits
        ? null
        : new Segment(searchable, code, fields, tries.copy(), starts);
  }

  /** Ends each group where two neighbours share least, which keeps its bound short. */
  private static int[] firstKeysOfGroups(KeyList keys) {
    int[] firsts = new int[keys.size() / MIN_GROUP + 2];
    int groups = 0;
    while (keys.size() - firsts[groups] > MAX_GROUP) {
      int first = firsts[groups];
      int next = first + MIN_GROUP;
      for (int i = next; i <= first + MAX_GROUP; i++) {
        next = keys.shared(i) <= keys.shared(next) ? i : next;
      }
      firsts[++groups] = next;
    }
    firsts[++groups] = keys.size();
    return Arrays.copyOf(firsts, groups + 1);
  }

  /** The last guess also looks at groups before its own, if those are few. */
  private static Field[] fieldsOf(KeyList keys, int[] firsts) {
    int groups = firsts.length - 1;
    Field[] fields = new Field[(groups - 1) / GROUPS_PER_FIELD + 1];
    for (int i = 0; i < fields.length; i++) {
      int end = Math.min(groups, (i + 1) * GROUPS_PER_FIELD);
      fields[i] = FieldFinder.find(keys, firsts[Math.max(0, end - GROUPS_PER_FIELD)], firsts[end]);
    }
    return fields;
  }

  private static List<byte[]> boundsOf(KeyList keys, int[] firsts) {
    List<byte[]> bounds = new ArrayList<>(List.of(keys.get(0)));
    for (int group = 1; group < firsts.length - 1; group++) {
      bounds.add(Arrays.copyOf(keys.get(firsts[group]), keys.shared(firsts[group]) + 1));
    }
    bounds.add(Bytes.successor(keys.get(keys.size() - 1)));
    return bounds;
  }

  boolean endsAfter(byte[] key) {
    return bounds.compare(bounds.size() - 1, key) > 0;
  }

  /** Returns false only if no key lies from {@code from} up to {@code until}, which is greater. */
  boolean mayHoldKey(byte[] from, byte[] until) {
    int next = bounds.firstAtOrAfter(until);
    int last = bounds.size() - 1;
    byte[] end = next > last ? bounds.get(last) : until;
    // Nearly every empty range lies within one group, and a group within the range ends the loop.
    for (int group = Math.min(next, last) - 1; group >= 0; group--) {
      if (bounds.compare(group, from) <= 0) {
        return Bytes.compare(from, end) < 0 && mayHoldKey(group, from, end);
      }
      byte[] start = bounds.get(group);
      if (mayHoldKey(group, start, end)) {
        return true;
      }
      end = start;
    }
    return false;
  }

  private boolean mayHoldKey(int group, byte[] from, byte[] until) {
    return TrieSearch.mayHoldKey(
        tries,
        starts[group],
        starts[group + 1],
        code,
        fields[group / GROUPS_PER_FIELD],
        from,
        until);
  }

  long memoryBytes() {
    return bytesBesideTries(bounds, code, fields, starts) + (tries.length() + 7) / Byte.SIZE;
  }

  private static long bytesBesideTries(
      SortedKeys bounds, KeyCode code, Field[] fields, int[] starts) {
    return OVERHEAD_BYTES
        + bounds.memoryBytes()
        + code.memoryBytes()
        + Arrays.stream(fields).mapToLong(Field::memoryBytes).sum()
        + (long) Integer.BYTES * starts.length;
  }
}
