package io.bloomery.docs;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.WriteBatch;
import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.entry.Times;
import io.bloomery.internal.filter.BlockedBloom;
import io.bloomery.internal.filter.FilterBlock;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.filter.RibbonFilter;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.table.TableWriter;
import io.bloomery.options.Compression;
import io.bloomery.options.Durability;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the dumps and test vectors of the format pages to what the code writes. */
class FormatPagesTest {
  private static final Pattern DUMP_LINE =
      Pattern.compile("(\\p{XDigit}{4})  ((?:\\p{XDigit}{2} ?)+).*");
  private static final Pattern BLOOM_VECTOR =
      Pattern.compile(
          "\\| (?:`(.*?)`|empty) \\| `(\\w{16})` \\| `(\\w{16})` \\| (\\d+) \\| ([\\d ]+) \\|");

  private static final long IDENTITY = 0x0123456789abcdefL;

  @TempDir Path folder;

  /** Returns the bytes of the first dump under a heading. */
  private static byte[] dumpIn(String page, String heading) throws IOException {
    String text = Files.readString(Path.of(page));
    assertThat(text).contains("# " + heading + "\n");
    int start = text.indexOf("```hex\n", text.indexOf("# " + heading + "\n"));
    ByteArrayOutputStream dump = new ByteArrayOutputStream();
    for (String line : text.substring(start, text.indexOf("\n```", start)).lines().toList()) {
      Matcher fields = DUMP_LINE.matcher(line);
      if (fields.matches()) {
        assertThat(Integer.parseInt(fields.group(1), 16)).as(line).isEqualTo(dump.size());
        dump.writeBytes(Fixtures.hex(fields.group(2).replace(" ", "")));
      }
    }
    return dump.toByteArray();
  }

  private static Entry entry(String key, long sequence, String value, long expiresAt) {
    ByteWriter out = new ByteWriter(64);
    Entry.encode(out, bytes(key), sequence, value == null ? null : bytes(value), expiresAt);
    return new Entry().decode(out.array(), 0, out.size());
  }

  @Test
  void aTableIsAsItsPageShows() throws IOException {
    Path file = folder.resolve("000007.sst");
    TableSettings settings =
        new TableSettings(
            FilterPolicy.bloom(10), new PrefixRule(0, (byte) '/', 1), Compression.LZ4);
    RangeDeletions deletions =
        RangeDeletions.of(
            List.of(new RangeTombstone(bytes("farm/d"), bytes("farm/f"), 5)), span -> 0);
    try (WritableFile out = new LocalDisk().create(file)) {
      TableWriter writer =
          new TableWriter(
              out, 7, IDENTITY, settings, Dictionary.of(bytes("lives on a ")), deletions);
      writer.add(entry("farm/ant", 1, "small", Entry.NEVER));
      writer.add(entry("farm/bee", 4, null, Entry.NEVER));
      writer.add(entry("farm/bee", 2, "busy", Entry.NEVER));
      writer.add(
          entry(
              "farm/cat",
              3,
              "a cat lives on a farm",
              Times.of(Instant.parse("2100-01-01T00:00:00Z"))));
      writer.finish();
    }

    assertThat(file).hasBinaryContent(dumpIn("sstable-format.md", "An example"));
  }

  @Test
  void aLogIsAsItsPageShows() throws IOException {
    Environment noTimer = new Environment(new LocalDisk(), new ManualTicker());
    try (Store store =
        StoreBridge.open(folder, manual().durability(Durability.SYNCED).build(), noTimer)) {
      store.put(bytes("a"), bytes("1"));
      store.write(new WriteBatch().put(bytes("b"), bytes("2")).delete(bytes("a")));
      store.deleteRange(KeyRange.between(bytes("c"), bytes("e")));
      store.sync();
    }
    assertThat(folder.resolve("000001.log"))
        .hasBinaryContent(dumpIn("docs/log-format.md", "An example"));
  }

  @Test
  void aManifestIsAsItsPageShows() throws IOException {
    Environment knownIdentity =
        new Environment(new LocalDisk(), new ManualTicker(), () -> IDENTITY);
    try (Store store = StoreBridge.open(folder, Options.builder().build(), knownIdentity)) {
      store.put(bytes("a"), bytes("1"));
      store.flush();
      store.put(bytes("b"), bytes("2"));
    }
    assertThat(folder.resolve("MANIFEST"))
        .hasBinaryContent(dumpIn("docs/manifest-format.md", "An example"));
  }

  @Test
  void thePrefixExamplesAreWhatAFilterIsBuiltFrom() throws IOException {
    Pattern row = Pattern.compile("\\| (\\d+) \\| (?:`(.)`)? ?\\| (\\d+) \\| `(.*?)` \\| (.*) \\|");
    var examples = row.matcher(Files.readString(Path.of("sstable-format.md"))).results().toList();
    assertThat(examples).hasSize(4);
    for (var example : examples) {
      byte delimiter = example.group(2) == null ? 0 : bytes(example.group(2))[0];
      byte[] key = bytes(example.group(4));
      List<Long> hashes = new ArrayList<>();
      new PrefixRule(
              Integer.parseInt(example.group(1)), delimiter, Integer.parseInt(example.group(3)))
          .forEachHash(key, 0, key.length, 0, hashes::add);
      assertThat(hashes)
          .isEqualTo(
              Pattern.compile("`(.*?)`")
                  .matcher(example.group(5))
                  .results()
                  .map(prefix -> bytes(prefix.group(1)))
                  .map(prefix -> KeyHash.ofPrefix(prefix, 0, prefix.length))
                  .toList());
    }
  }

  @Test
  void theBloomVectorsAreTheBitsThatAFilterSets() throws IOException {
    var vectors =
        BLOOM_VECTOR.matcher(Files.readString(Path.of("sstable-format.md"))).results().toList();
    assertThat(vectors).hasSize(3);
    for (var vector : vectors) {
      byte[] key = bytes(Objects.toString(vector.group(1), ""));
      assertThat(HexFormat.of().toHexDigits(KeyHash.of(key))).isEqualTo(vector.group(2));
      assertThat(HexFormat.of().toHexDigits(KeyHash.ofPrefix(key, 0, key.length)))
          .isEqualTo(vector.group(3));

      // So many copies of one hash, at 16 bits each, make 1,000 lines with 9 probes.
      long[] hashes = LongStream.generate(() -> KeyHash.of(key)).limit(32_000).toArray();
      ByteWriter out = new ByteWriter(64);
      BlockedBloom.build(hashes, 16, 0x0123456789abcdefL).writeTo(out);
      BitSet set = BitSet.valueOf(Arrays.copyOfRange(out.array(), out.size() - 64_000, out.size()));
      int line = 512 * Integer.parseInt(vector.group(4));
      BitSet expected = new BitSet();
      Pattern.compile(" ")
          .splitAsStream(vector.group(5))
          .forEach(bit -> expected.set(line + Integer.parseInt(bit)));
      assertThat(set).isEqualTo(expected);
    }
  }

  @Test
  void theRibbonVectorsAreTheEquationsThatAFilterChecks() throws IOException {
    Pattern row =
        Pattern.compile("\\| (?:`(.*?)`|empty) \\| (\\d+) \\| `(\\w{16})` \\| `(\\w{5})` \\|");
    var vectors = row.matcher(Files.readString(Path.of("sstable-format.md"))).results().toList();
    assertThat(vectors).hasSize(3);
    // Kind 2, no prefixes, no count, the seed, and one layer of 1,000 words that bumps nothing.
    byte[] head = Arrays.copyOf(Fixtures.hex("0200000000efcdab896745230101e8077d"), 17 + 125);
    RibbonFilter empty =
        (RibbonFilter) FilterBlock.readFrom(new ByteReader(head, 0, head.length)).filter();
    for (var vector : vectors) {
      long hash = KeyHash.of(bytes(Objects.toString(vector.group(1), "")));
      int start = Integer.parseInt(vector.group(2));
      int fingerprint = Integer.parseInt(vector.group(4), 16);
      for (int j = 0; j < 64; j++) {
        // With the fingerprint in one slot alone, the key passes just if that slot is in its
        // equation.
        int slot = start + j;
        RibbonFilter filter =
            empty.withWords(
                20L * empty.columnWords(),
                column -> {
                  long[] words = new long[1000];
                  words[slot / 64] = (long) ((fingerprint >> column) & 1) << slot;
                  return words;
                });
        assertThat(filter.mayContain(hash))
            .isEqualTo(((HexFormat.fromHexDigitsToLong(vector.group(3)) >> j) & 1) == 1);
      }
    }
  }
}
