package io.bloomery.cli.inspect;

import static java.util.Objects.requireNonNull;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.cli.flags.KeyspaceFlags;
import io.bloomery.cli.text.Escaping;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.budget.EvenMisses;
import io.bloomery.options.KeyRange;
import java.util.Arrays;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keyspaces that have a live row. A store keeps no list of them, so this reads one key,
 * takes the name from it, and seeks past all keys with that name.
 *
 * <p>Loose keys, which are in no keyspace, allow no such seek: the very next key could have a name.
 * They are read one by one until the steps run out. From then on the search leaps past all keys
 * that start as the last two did, which ends a family such as {@code order/...} in a few leaps. It
 * never leaps past a key sampled from the indexes, and so still meets every large keyspace.
 */
final class KeyspaceSearch {
  private static final int SAMPLES = 2000;

  record Found(String name, RangeSize size) {}

  private final Inspection store;
  private final KeyspaceFlags outer;
  private final NavigableSet<byte[]> samples = new TreeSet<>(Bytes::compare);
  private long stepsLeft;
  private boolean isComplete = true;
  private long binaryKeys;
  private @Nullable RangeSize looseSize;

  /** The loose keys since the last keyspace, which are measured as one range. */
  private @Nullable KeyRange stretch;

  /** Takes how many keys to read before it starts to leap. */
  KeyspaceSearch(Inspection store, KeyspaceFlags outer, long steps) {
    this.store = store;
    this.outer = outer;
    this.stepsLeft = steps;
    samples.addAll(EvenMisses.sampleKeys(store.tree().tables(), SAMPLES));
  }

  /** Gives each keyspace to {@code found}, in the order of their names. */
  void run(Consumer<Found> found) {
    try (Cursor cursor = store.store().scan(outer.range())) {
      byte[] previous = Bytes.EMPTY;
      while (cursor.next()) {
        byte[] key = cursor.key();
        byte[] next = visit(key, found);
        if (--stepsLeft < 0 && next != null) {
          isComplete = false;
          byte[] leap = leapFrom(key, previous);
          next = leap == null ? null : Bytes.max(next, leap);
        }
        if (stretch != null) {
          byte[] start = stretch.lowerBound();
          stretch = next == null ? outer.range().startingAt(start) : KeyRange.between(start, next);
        }
        if (next == null) {
          break;
        }
        // The next step reaches a key's successor anyway, and a seek takes no key that is too long.
        if (!Arrays.equals(next, Bytes.successor(key)) && next.length <= Store.MAX_KEY_BYTES) {
          cursor.seek(next);
        }
        previous = key;
      }
    }
    endStretch();
  }

  /** Returns the first key that could be in a keyspace which is not known yet. */
  private byte[] visit(byte[] stored, Consumer<Found> found) {
    byte[] key = outer.relative(stored);
    int zero = 0;
    while (zero < key.length && key[zero] != 0) {
      zero++;
    }
    boolean hasZero = zero < key.length;
    String name = Escaping.asText(Arrays.copyOf(key, zero)).orElse(null);
    KeyRange sameName = KeyRange.prefix(outer.stored(Arrays.copyOf(key, zero + 1)));
    if (hasZero && name != null && !name.isEmpty()) {
      if (stretch != null) {
        // A leap may have ended inside this keyspace.
        byte[] end = Bytes.min(requireNonNull(stretch.upperBound()), sameName.lowerBound());
        stretch = KeyRange.between(stretch.lowerBound(), end);
      }
      endStretch();
      found.accept(new Found(name, RangeSize.of(store, sameName)));
    } else {
      binaryKeys += name == null ? 1 : 0;
      stretch = stretch == null ? KeyRange.from(stored) : stretch;
    }
    // If what comes before the zero is no name, it is none in other keys either.
    return hasZero ? requireNonNull(sameName.upperBound()) : Bytes.successor(stored);
  }

  /** Returns null for a leap past the last key. */
  private byte @Nullable [] leapFrom(byte[] key, byte[] previous) {
    int shared = Math.max(Bytes.sharedLength(key, previous), outer.prefixLength() + 1);
    byte[] pastFamily = KeyRange.prefix(Arrays.copyOf(key, shared)).upperBound();
    byte[] sample = samples.higher(key);
    if (sample == null || !outer.contains(sample)) {
      return pastFamily;
    }
    return pastFamily == null ? sample : Bytes.min(sample, pastFamily);
  }

  private void endStretch() {
    if (stretch != null) {
      RangeSize size = RangeSize.of(store, stretch);
      looseSize = looseSize == null ? size : looseSize.plus(size);
      stretch = null;
    }
  }

  /** Returns the size of the keys that are in no keyspace, or null if none was met. */
  @Nullable RangeSize looseSize() {
    return looseSize;
  }

  /** Returns how many of the loose keys that were read are not text. */
  long binaryKeys() {
    return binaryKeys;
  }

  /** Returns false if the search leapt, and so may have missed a small keyspace. */
  boolean isComplete() {
    return isComplete;
  }
}
