package io.bloomery.internal.table;

import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.compression.DictionaryTrainer;
import io.bloomery.internal.entry.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Some of the entries that are about to be written, from which their dictionary is chosen.
 *
 * <p>Most of them go to train a new dictionary. The others then try it out, beside the dictionary
 * that is in use and beside none at all.
 */
public final class ValueSample {
  /** Enough to see most strings of a dictionary twice. A sample keeps up to twice this. */
  public static final int BYTES = 4 * Dictionary.MAX_BYTES;

  /** A longer value is sampled in pieces, so that it does not crowd out the other kinds. */
  private static final int PIECE_BYTES = 1024;

  /** A dictionary takes at most this part of the bytes that it serves. */
  private static final int DICTIONARY_IS_ONE_IN = 16;

  /**
   * A table of twice the size that earns a whole dictionary. A larger one would choose no better.
   */
  public static final int FULL_TABLE_BYTES = 2 * DICTIONARY_IS_ONE_IN * Dictionary.MAX_BYTES;

  private static final int TRIAL_IS_ONE_IN = 6;

  /** A merge must repack what had another dictionary, so a change must save more than this. */
  private static final double INHERITED_BONUS = 1.125;

  /** Its seed is fixed, so that the same entries always give the same table. */
  private final SplittableRandom random = new SplittableRandom(0);

  /** Each has a piece of a value, under that value's key. */
  private final List<Entry> entries = new ArrayList<>();

  private long keptBytes;
  private long offeredBytes;
  private long offeredValueBytes;

  /** That of a piece to be kept. It halves whenever the sample has grown too large. */
  private double chance = 1;

  /** Takes any number of entries, and keeps a random share. A large value stays unread. */
  public void offer(Entry entry) {
    offeredBytes += entry.encodedLength();
    int length = entry.isLarge() ? 0 : entry.valueLength();
    offeredValueBytes += length;
    byte[] value = null; // Unpacked only if a piece of it is kept.
    for (int from = 0; from < length; from += PIECE_BYTES) {
      if (random.nextDouble() < chance) {
        int to = Math.min(length, from + PIECE_BYTES);
        value = value == null ? entry.value() : value;
        keep(entry.withValue(Arrays.copyOfRange(value, from, to)));
      }
    }
  }

  private void keep(Entry piece) {
    entries.add(piece);
    keptBytes += piece.encodedLength();
    if (keptBytes > 2 * BYTES) {
      chance /= 2;
      entries.removeIf(any -> random.nextBoolean());
      keptBytes = entries.stream().mapToLong(Entry::encodedLength).sum();
    }
  }

  /** Returns the size of all the entries that were offered. */
  public long offeredBytes() {
    return offeredBytes;
  }

  /**
   * Returns the dictionary with which a table would be smallest, its own bytes included.
   *
   * @param inherited the one that other tables have
   * @param tableBytes about the size of a table's entries before they are packed
   */
  public Dictionary choose(Dictionary inherited, long tableBytes) {
    double valueBytes = (double) tableBytes * offeredValueBytes / Math.max(1, offeredBytes);
    if (entries.size() < TRIAL_IS_ONE_IN) {
      return Dictionary.NONE;
    }
    Collections.shuffle(entries, new Random(0));
    List<Entry> trial = entries.subList(0, entries.size() / TRIAL_IS_ONE_IN);
    Dictionary fresh =
        DictionaryTrainer.train(
            entries.stream().skip(trial.size()).map(Entry::value).toList(),
            (int) Math.min(Dictionary.MAX_BYTES, valueBytes / DICTIONARY_IS_ONE_IN));
    double withNone = bytesWith(Dictionary.NONE, trial, valueBytes);
    double withFresh = bytesWith(fresh, trial, valueBytes);
    if (inherited.size() > 0
        && bytesWith(inherited, trial, valueBytes)
            <= Math.min(withNone, INHERITED_BONUS * withFresh)) {
      return inherited;
    }
    return withFresh < withNone ? fresh : Dictionary.NONE;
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
