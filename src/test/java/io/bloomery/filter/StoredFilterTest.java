package io.bloomery.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.internal.base.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoredFilterTest {
  private static final int KEYS = 100;

  interface Writer {
    void writeTo(OutputStream out) throws IOException;
  }

  static byte[] bytesOf(Writer filter) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    filter.writeTo(out);
    return out.toByteArray();
  }

  private static <F extends KeyFilter> F filled(F filter, int keys) {
    IntStream.range(0, keys).forEach(i -> filter.add("key" + i));
    return filter;
  }

  private static byte[] write(String kind, int keys) throws IOException {
    return switch (kind) {
      case "bloom" -> bytesOf(filled(BloomFilter.create(keys, 0.001), keys)::writeTo);
      case "counting" -> bytesOf(filled(CountingBloomFilter.create(keys, 0.001), keys)::writeTo);
      default -> bytesOf(filled(CuckooFilter.create(keys, 0.001), keys)::writeTo);
    };
  }

  private static KeyFilter read(String kind, InputStream in) throws IOException {
    return switch (kind) {
      case "bloom" -> BloomFilter.readFrom(in);
      case "counting" -> CountingBloomFilter.readFrom(in);
      default -> CuckooFilter.readFrom(in);
    };
  }

  private static void assertRefused(String kind, byte[] bytes, String cause) {
    assertThatThrownBy(() -> read(kind, new ByteArrayInputStream(bytes)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloom", "counting", "cuckoo"})
  void theGoldenFilterOfVersionOneIsRead(String kind) throws IOException {
    try (InputStream in = Files.newInputStream(Path.of("testdata/v1", kind + ".filter"))) {
      KeyFilter filter = read(kind, in);
      assertThat(IntStream.range(0, 2 * KEYS).filter(i -> filter.mightContain("key" + i)).toArray())
          .isEqualTo(IntStream.range(0, KEYS).toArray());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloom", "counting", "cuckoo"})
  void aLargeFilterComesBackAndLeavesWhatFollowsIt(String kind) throws IOException {
    byte[] bytes = write(kind, 200_000);
    InputStream in = new ByteArrayInputStream(Arrays.copyOf(bytes, bytes.length + 5));
    KeyFilter filter = read(kind, in);
    assertThat(IntStream.range(0, 200_000).allMatch(i -> filter.mightContain("key" + i))).isTrue();
    assertThat(in.available()).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloom", "counting", "cuckoo"})
  void everyFlippedBitAndEveryCutIsNoticed(String kind) throws IOException {
    byte[] bytes = write(kind, KEYS);
    for (int bit = 0; bit < 8 * bytes.length; bit++) {
      byte[] flipped = bytes.clone();
      flipped[bit / 8] ^= (byte) (1 << (bit % 8));
      assertRefused(kind, flipped, bit < 64 ? "BLMYFLTR" : "damaged");
      assertRefused(kind, Arrays.copyOf(bytes, bit / 8), "cut short");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "bloom, 2, 1, 7, 64, format version 2",
    "bloom, 1, 3, 7, 64, not a Bloom filter",
    "bloom, 1, 1, 0, 64, impossible shape",
    "bloom, 1, 1, 7, -1, impossible shape",
    "bloom, 1, 1, 7, 68719476736, cut short",
    "counting, 1, 2, 7, 68719476736, impossible shape",
    "cuckoo, 1, 3, 0, 64, impossible shape",
    "cuckoo, 1, 3, 64, 64, impossible shape",
    "cuckoo, 1, 3, 8, 63, impossible shape"
  })
  void aHeaderWithAGoodChecksumIsStillChecked(
      String kind, short version, short code, int parameter, long cells, String cause) {
    ByteBuffer header = ByteBuffer.allocate(100).order(ByteOrder.LITTLE_ENDIAN);
    header
        .put("BLMYFLTR".getBytes(UTF_8))
        .putShort(version)
        .putShort(code)
        .putInt(parameter)
        .putLong(cells);
    assertRefused(kind, header.putInt(Bytes.checksum(header.array(), 0, 24)).array(), cause);
  }
}
