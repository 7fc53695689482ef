package io.bloomery.internal.compaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.table.ValueSample;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A look at the entries before they are written, to choose their dictionary. The keys are cut into
 * stretches of about one size, and the start of each is sampled.
 *
 * <p>Only entries that survive the pruning are sampled, so a new dictionary has no byte of a
 * deleted row. An inherited one may.
 *
 * @param reader returns the entries of a stretch, and may run past its end
 * @param bytes about the size of all entries, dead ones too, or 0 to have them read through
 * @param inherited the dictionary to keep, unless another is clearly better
 */
public record Preview(
    List<KeyRange> stretches,
    Function<KeyRange, EntryCursor> reader,
    long bytes,
    Dictionary inherited) {
  /** So a kind of value that has a few hundredths of the keys is likely to be seen. */
  static final int STRETCHES = 64;

  /** For entries that can only be read from their start. */
  static Preview ofAll(Supplier<EntryCursor> entries) {
    return new Preview(List.of(KeyRange.all()), all -> entries.get(), 0, Dictionary.NONE);
  }

  /** Cuts a range at some of its keys, which are in order. */
  static List<KeyRange> cut(KeyRange range, List<byte[]> keys) {
    List<KeyRange> stretches = new ArrayList<>();
    byte[] from = range.lowerBound();
    for (byte[] key : keys) {
      if (Bytes.compare(from, key) < 0) {
        stretches.add(KeyRange.between(from, key));
        from = key;
      }
    }
    stretches.add(range.startingAt(from));
    return stretches;
  }

  /** Returns the dictionary for tables that are cut at {@code tableBytes}. */
  Dictionary dictionary(UnaryOperator<EntryCursor> pruning, long tableBytes) {
    ValueSample sample = new ValueSample();
    long liveBytes = 0;
    for (KeyRange stretch : stretches) {
      EntryCursor entries = before(stretch.upperBound(), reader.apply(stretch));
      liveBytes += sampleStart(pruning.apply(entries), sample);
    }
    return sample.choose(inherited, Math.min(liveBytes, tableBytes));
  }

  /** Returns about the bytes of the whole stretch. */
  private long sampleStart(EntryCursor stretch, ValueSample sample) {
    long wanted = bytes == 0 ? Long.MAX_VALUE : ValueSample.BYTES / stretches.size();
    long seen = 0;
    for (Entry entry = stretch.next(); entry != null; entry = stretch.next()) {
      if (wanted <= 0) {
        return Math.max(seen, bytes / stretches.size());
      }
      sample.offer(entry);
      seen += entry.encodedLength();
      wanted -= entry.isLarge() ? entry.keyLength() : entry.encodedLength();
    }
    return seen;
  }

  /** Ends {@code entries} at a key, or not at all for null. */
  static EntryCursor before(byte @Nullable [] end, EntryCursor entries) {
    return end == null
        ? entries
        : () -> {
          Entry entry = entries.next();
          return entry == null || entry.compareKey(end) < 0 ? entry : null;
        };
  }
}
