package io.bloomery.internal.table;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.entry.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Some of the entries that are about to be written, from which their dictionary is chosen.
 *
 * <p>A new dictionary is simply some of the values, one after another. Picking the most common
 * strings instead, as Zstandard's trainer does, saved at most 7% more on JSON and text, for
 * milliseconds at each flush. The other values then try it out, beside the dictionary that is in
 * use and beside none at all.
 */
public final class ValueSample {
  /** Enough for a dictionary of half the values, where those are two thirds of the entries. */
  public static final int BYTES = 3 * Dictionary.MAX_BYTES;

  /** One long value must not crowd out the other kinds. */
  private static final int MAX_VALUE_BYTES = 2048;

  /** A dictionary takes at most this part of the bytes that it serves. */
  private static final int DICTIONARY_IS_ONE_IN = 16;

  /** A merge must repack what had another dictionary, so a change must save more than this. */
  private static final double INHERITED_BONUS = 1.125;

  private List<Entry> entries = new ArrayList<>();
  private long keptBytes;
  private long offered;
  private long offeredBytes;
  private long offeredValueBytes;

  /** One entry in so many is kept. It doubles whenever the sample has grown too large. */
  private long stride = 1;

  /** Takes any number of entries, and keeps an even share. A large value stays unread. */
  public void offer(Entry entry) {
    offeredBytes += entry.encodedLength();
    if (entry.isLarge() || entry.valueLength() == 0) {
      return;
    }
    offeredValueBytes += entry.valueLength();
    if (offered++ % stride == 0) {
      byte[] value = entry.value();
      Entry kept = entry.withValue(Arrays.copyOf(value, Math.min(value.length, MAX_VALUE_BYTES)));
      entries.add(kept);
      keptBytes += kept.encodedLength();
    }
    if (keptBytes > 2 * BYTES) {
      stride *= 2;
      entries =
          new ArrayList<>(
              IntStream.range(0, entries.size() / 2).mapToObj(i -> entries.get(2 * i)).toList());
      keptBytes = entries.stream().mapToLong(Entry::encodedLength).sum();
    }
  }

  /**
   * Returns the dictionary with which a table would be smallest, its own bytes included.
   *
   * @param inherited the one that other tables have
   * @param tableBytes about the size of a table's entries before they are packed
   */
  public Dictionary choose(Dictionary inherited, long tableBytes) {
    double valueBytes = (double) tableBytes * offeredValueBytes / Math.max(1, offeredBytes);
    List<Entry> others = new ArrayList<>();
    Dictionary fresh = draw((long) valueBytes / DICTIONARY_IS_ONE_IN, others);
    if (others.isEmpty()) {
      return Dictionary.NONE;
    }
    double withNone = bytesWith(Dictionary.NONE, others, valueBytes);
    double withFresh = bytesWith(fresh, others, valueBytes);
    double withInherited =
        inherited.size() == 0 ? withNone : bytesWith(inherited, others, valueBytes);
    if (withInherited <= Math.min(withNone, INHERITED_BONUS * withFresh)) {
      return inherited;
    }
    return withFresh < withNone ? fresh : Dictionary.NONE;
  }

  /** Takes evenly spread values, up to half of them, and adds the rest to {@code others}. */
  private Dictionary draw(long maxBytes, List<Entry> others) {
    long all = entries.stream().mapToLong(Entry::valueLength).sum();
    long wanted = Math.min(Math.min(maxBytes, Dictionary.MAX_BYTES), all / 2);
    ByteWriter out = new ByteWriter((int) wanted);
    long passed = 0;
    for (Entry entry : entries) {
      if (out.size() < wanted && out.size() * all <= passed * wanted) {
        out.write(entry.value(), 0, (int) Math.min(entry.valueLength(), wanted - out.size()));
      } else {
        others.add(entry);
      }
      passed += entry.valueLength();
    }
    return Dictionary.of(Arrays.copyOf(out.array(), out.size()));
  }

  /** Estimates what {@code valueBytes} of values like these take with a dictionary. */
  private static double bytesWith(Dictionary dictionary, List<Entry> entries, double valueBytes) {
    ValuePacker packer = ValuePacker.forSample(dictionary);
    long plain = 0;
    long saved = 0;
    for (Entry entry : entries) {
      plain += entry.valueLength();
      saved += entry.encodedLength() - packer.pack(entry).storedLength();
    }
    return DictionaryBlock.fileBytes(dictionary) + valueBytes * (plain - saved) / plain;
  }

  /** Returns the most that a dictionary can add to a table with so many bytes of entries. */
  static long maxDictionaryBytes(long entryBytes) {
    return Math.min(Dictionary.MAX_BYTES, entryBytes / 2) + DictionaryBlock.OVERHEAD_BYTES;
  }
}
