package io.bloomery.internal.compaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.table.ValueSample;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A look at the entries before they are written, to choose their dictionary. It reads many short
 * stretches. If those show too little, because the input is small or mostly dead, it reads all.
 *
 * <p>Only entries that survive the pruning are sampled, so a new dictionary has no byte of a
 * deleted row. An inherited one may.
 *
 * @param stretches from {@link #stretches}, or none
 * @param reader returns the entries of a part of {@code all}, and may run past its end
 * @param inherited the dictionary to keep, unless another is clearly better
 * @param isSettled whether that is known to serve, so that nothing need be read
 */
public record Preview(
    KeyRange all,
    List<KeyRange> stretches,
    Function<KeyRange, EntryCursor> reader,
    Dictionary inherited,
    boolean isSettled) {
  /** So a keyspace that has a hundredth of the input is seen. */
  static final int STRETCHES = 256;

  /** The stretches together hold this part of the input. */
  static final int SKIMMED_IS_ONE_IN = 16;

  /**
   * Returns a stretch from a random place in each of {@code count} like parts of the input. Even
   * steps could meet only one kind of row, where kinds take turns.
   *
   * @param keyAt returns the key that has a share of the input before it, from 0 to below 1
   */
  static List<KeyRange> stretches(int count, DoubleFunction<byte[]> keyAt) {
    SplittableRandom random = new SplittableRandom(0);
    double width = 1.0 / SKIMMED_IS_ONE_IN;
    List<KeyRange> stretches = new ArrayList<>();
    for (int part = 0; part < count; part++) {
      double start = part + random.nextDouble(1 - width);
      byte[] from = keyAt.apply(start / count);
      byte[] until = keyAt.apply((start + width) / count);
      if (Bytes.compare(from, until) < 0) {
        stretches.add(KeyRange.between(from, until));
      }
    }
    return stretches;
  }

  /** Returns the dictionary for tables that are cut at {@code tableBytes}. */
  Dictionary dictionary(UnaryOperator<EntryCursor> pruning, long tableBytes) {
    if (isSettled) {
      return inherited;
    }
    ValueSample sample = sampleOf(stretches, pruning);
    long bytes = sample.offeredBytes() * SKIMMED_IS_ONE_IN;
    if (sample.offeredBytes() < ValueSample.BYTES) {
      sample = sampleOf(List.of(all), pruning);
      bytes = sample.offeredBytes();
    }
    return sample.choose(inherited, Math.min(bytes, tableBytes));
  }

  private ValueSample sampleOf(List<KeyRange> ranges, UnaryOperator<EntryCursor> pruning) {
    ValueSample sample = new ValueSample();
    for (KeyRange range : ranges) {
      EntryCursor entries = pruning.apply(before(range.upperBound(), reader.apply(range)));
      for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
        sample.offer(entry);
      }
    }
    return sample;
  }

  /** Ends {@code entries} at a key, or not at all for null. */
  static EntryCursor before(byte @Nullable [] end, EntryCursor entries) {
    return end == null
        ? entries
        : () -> {
          Entry entry = entries.next();
          return entry == null || TablePipeline.isBefore(entry, end) ? entry : null;
        };
  }
}
