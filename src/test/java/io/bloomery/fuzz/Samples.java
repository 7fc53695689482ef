package io.bloomery.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.options.Compression;
import io.bloomery.options.FilterPolicy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What the files that the fuzzer starts from are made of. */
final class Samples {
  /** A policy, and enough keys for a table to get that policy's own kind of filter. */
  record Filter(FilterPolicy policy, int keys) {}

  /** A new kind of filter needs only a line here. */
  static final List<Filter> FILTERS =
      List.of(
          new Filter(FilterPolicy.none(), 1),
          new Filter(FilterPolicy.bloom(10), 4),
          new Filter(FilterPolicy.bloomForRate(0.0001), 30),
          new Filter(FilterPolicy.ribbon(10), 260),
          new Filter(FilterPolicy.ribbonWithin(1000), 2));

  private Samples() {}

  static List<TableSettings> settings(FilterPolicy policy) {
    return List.of(
        new TableSettings(policy, PrefixRule.NONE, Compression.NONE),
        new TableSettings(policy, PrefixRule.ofLength(2), Compression.LZ4),
        new TableSettings(policy, new PrefixRule(0, (byte) '0', 2), Compression.NONE));
  }

  static byte[] key(int number) {
    return ("k" + (10_000 + number)).getBytes(UTF_8);
  }

  /** Returns files that earlier releases wrote, since no writer of their formats is left. */
  static List<byte[]> ofEarlierFormats(String... names) {
    List<byte[]> files = new ArrayList<>();
    for (String name : names) {
      try {
        files.add(Files.readAllBytes(Path.of("testdata", name)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return files;
  }

  /** Returns {@code count} spans in two layers, each of which overlaps the next in the other. */
  static RangeDeletions deletions(int count) {
    List<RangeTombstone> spans =
        IntStream.range(0, count)
            .mapToObj(i -> new RangeTombstone(key(i), key(i + 2), 100 * (i % 2) + i + 1))
            .toList();
    return RangeDeletions.of(spans, span -> (int) span.sequence() / 100);
  }

  /** Returns text, then the start of the keys, then zeros. */
  static byte[] value(int length) {
    return Arrays.copyOf(
        "The values all start in the same way, and then k1000".getBytes(UTF_8), length);
  }

  /** Returns entries of every kind in order, with {@code versions} for each key. */
  static List<Entry> entries(int keys, int versions, int valueBytes) {
    List<Entry> entries = new ArrayList<>();
    for (int i = 0, count = keys * versions; i < count; i++) {
      byte[] value = i % 3 == 2 ? null : value(valueBytes);
      ByteWriter out = new ByteWriter(64);
      Entry.encode(out, key(i / versions), count - i, value, i % 3 == 1 ? 1000 : Entry.NEVER);
      entries.add(new Entry().decode(out.array(), 0, out.size()));
    }
    return entries;
  }
}
