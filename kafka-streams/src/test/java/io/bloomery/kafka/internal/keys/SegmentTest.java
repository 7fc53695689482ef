package io.bloomery.kafka.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.options.KeyRange;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SegmentTest {
  /** Keys are cut from times in and around the segment, which is what makes them hard to order. */
  @ParameterizedTest
  @CsvSource({
    "0, 60000",
    "1, 60000",
    "30000000, 60000",
    "127, 256",
    "0, 4395513236313604096",
    "2, 4395513236313604096",
    "1, 50000000000000000"
  })
  void storedKeysKeepKafkasOrderAndComeBackWhole(long number, long interval) {
    Segment segment = new Segment(number, interval);
    Random random = new Random(number);
    NavigableMap<byte[], TimedKey> stored = new TreeMap<>(Arrays::compareUnsigned);
    for (int row = 0; row < 3000; row++) {
      TimedKey key =
          TimedKey.of(key(random, segment), timeIn(random, segment), random.nextInt(3), 4);
      stored.put(segment.encode(key), key);
    }

    assertThat(stored.values().stream().map(TimedKey::bytes).toList())
        .hasSizeGreaterThan(1000)
        .isSortedAccordingTo(Arrays::compareUnsigned);
    stored.forEach(
        (bytes, key) -> {
          assertThat(Segment.decode(bytes, 4).bytes()).isEqualTo(key.bytes());
          assertThat(Segment.numberOf(bytes)).isEqualTo(number);
        });
    for (int range = 0; range < 100; range++) {
      Bytes one = key(random, segment);
      Bytes other = key(random, segment);
      Bytes from = one.compareTo(other) < 0 ? one : other;
      Bytes to = one.compareTo(other) < 0 ? other : one;
      assertHasAll(stored, segment.ofKeys(from, to, 4), from, to);
      assertHasAll(stored, segment.ofKey(one, 0, Long.MAX_VALUE, 4), one, one);
    }
  }

  private static void assertHasAll(
      NavigableMap<byte[], TimedKey> stored, KeyRange range, Bytes from, Bytes to) {
    assertThat(stored.headMap(range.lowerBound()).values())
        .noneMatch(key -> key.isKeyBetween(from, to));
    assertThat(stored.tailMap(range.upperBound()).values())
        .noneMatch(key -> key.isKeyBetween(from, to));
  }

  private static long timeIn(Random random, Segment segment) {
    return random.nextBoolean()
        ? segment.firstTime() + random.nextInt(3)
        : segment.lastTime() - random.nextInt(3);
  }

  private static Bytes key(Random random, Segment segment) {
    ByteBuffer key = ByteBuffer.allocate(18);
    for (int part = 0; part < 2; part++) {
      key.put((byte) random.nextInt(4)).putLong(timeIn(random, segment) + random.nextInt(5) - 2);
    }
    return Bytes.wrap(Arrays.copyOf(key.array(), random.nextInt(19)));
  }
}
