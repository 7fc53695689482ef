package io.bloomery.internal.range;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Limits;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.Sweeps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Replay one set of keys with {@code -Dbloomery.seed=N}. */
class RangeFilterTest {
  private static final byte[] EDGE_BYTES = {0, 0, 1, '/', 0x7F, (byte) 0x80, (byte) 0xFE, -1, -1};

  private long emptyRanges;
  private long rejected;

  @Test
  void noRangeThatHoldsAKeyIsRejected() {
    Sweeps.forSeeds(
        Fixtures.LONG ? 10_000 : 250,
        seed -> {
          Random random = new Random(seed);
          Supplier<byte[]> shape = shapeOfKeys(random);
          int count = 1 + random.nextInt(pick(random, 3, 40, 700, 3000));
          check(Stream.generate(shape).limit(count).toList(), shape, random);
        });
    if (Sweeps.SEED == null) {
      assertThat(rejected).isGreaterThan(emptyRanges / 3);
    }
  }

  @Test
  void norAcrossSeveralSegments() {
    Random random = new Random(1);
    Supplier<byte[]> shape = () -> edgeBytes(random, 9 + random.nextInt(3));
    check(Stream.generate(shape).limit(140_000).toList(), shape, random);
  }

  @Test
  void norAmongTheLongestKeys() {
    Random random = new Random(2);
    Supplier<byte[]> shape =
        () -> {
          byte[] key = new byte[Limits.MAX_KEY_BYTES - random.nextInt(2)];
          Arrays.fill(key, EDGE_BYTES[random.nextInt(EDGE_BYTES.length)]);
          key[pick(random, 0, 3, 510, 511, 512, 513, key.length - 1)] = (byte) random.nextInt();
          return key;
        };
    check(Stream.generate(shape).limit(200).toList(), shape, random);
  }

  @Test
  void norAmongKeysThatEachStartTheNext() {
    for (byte fill : new byte[] {0, 'a', -1}) {
      List<byte[]> keys = new ArrayList<>();
      for (int length = 0; length < 600; length++) {
        keys.add(new byte[length]);
        Arrays.fill(keys.get(length), fill);
      }
      Random random = new Random(fill);
      check(keys, () -> keys.get(random.nextInt(keys.size())), random);
    }
  }

  @Test
  void aFilterOfNoKeysRejectsEverything() {
    RangeFilter filter = RangeFilter.build(List.<byte[]>of().iterator(), 0, 4096);

    assertThat(filter.mayHoldKey(Bytes.EMPTY, new byte[] {-1})).isFalse();
  }

  @Test
  void lessMemoryLetsMorePassUntilThereIsNoFilter() {
    Random random = new Random(3);
    List<byte[]> keys =
        Stream.generate(() -> noise(random, 16)).limit(20_000).sorted(Bytes::compare).toList();
    List<byte[]> starts = Stream.generate(() -> noise(random, 8)).limit(20_000).toList();

    long before = 0;
    for (int bits : new int[] {18, 14, 10}) {
      RangeFilter filter = RangeFilter.build(keys.iterator(), keys.size(), bits * 20_000L / 8);
      long passed =
          starts.stream()
              .filter(start -> filter.mayHoldKey(start, Bytes.concat(start, new byte[] {1})))
              .count();
      assertThat(filter.memoryBytes()).isLessThanOrEqualTo(bits * 20_000L / 8);
      assertThat(passed).isGreaterThan(before);
      before = 4 * passed;
    }
    assertThat(RangeFilter.build(keys.iterator(), keys.size(), 7 * 20_000 / 8)).isNull();
  }

  private void check(List<byte[]> drawn, Supplier<byte[]> shape, Random random) {
    NavigableSet<byte[]> keys = new TreeSet<>(Bytes::compare);
    keys.addAll(drawn);
    long maxBytes = 4096 + (long) pick(random, 2, 3, 20) * keys.size();
    // With the repeats, as a table has several versions of a key.
    RangeFilter filter =
        RangeFilter.build(drawn.stream().sorted(Bytes::compare).iterator(), keys.size(), maxBytes);
    if (filter == null) {
      filter = RangeFilter.build(keys.iterator(), keys.size(), maxBytes *= 10);
    }
    assertThat(filter.memoryBytes()).isLessThanOrEqualTo(maxBytes);

    for (byte[] key : keys) {
      check(filter, keys, key, Bytes.successor(key));
    }
    for (int i = 0; i < Math.max(1500, keys.size() / 2); i++) {
      byte[] key = random.nextBoolean() ? shape.get() : drawn.get(random.nextInt(drawn.size()));
      byte[] one = near(key, random);
      byte[] other =
          near(random.nextInt(10) == 0 ? shape.get() : random.nextBoolean() ? key : one, random);
      check(filter, keys, Bytes.min(one, other), Bytes.max(one, other));
    }
  }

  private void check(RangeFilter filter, NavigableSet<byte[]> keys, byte[] from, byte[] until) {
    boolean mayHoldKey = filter.mayHoldKey(from, until);
    if (keys.subSet(from, until).isEmpty()) {
      emptyRanges++;
      rejected += mayHoldKey ? 0 : 1;
    } else if (!mayHoldKey) {
      HexFormat hex = HexFormat.of();
      throw new AssertionError(
          "rejected " + hex.formatHex(from) + " up to " + hex.formatHex(until));
    }
  }

  /** Cuts or lengthens a key, and may change one of its last bytes. */
  private static byte[] near(byte[] key, Random random) {
    int length =
        Math.max(
            0,
            pick(
                random,
                key.length,
                key.length + 1,
                key.length - random.nextInt(6),
                random.nextInt(key.length + 1)));
    byte[] bound = Arrays.copyOf(key, length);
    if (length > 0 && random.nextInt(4) > 0) {
      int at = length - 1 - random.nextInt(Math.min(length, pick(random, 1, 4)));
      bound[at] = (byte) pick(random, bound[at] + 1, bound[at] - 1, 0, -1, random.nextInt());
    }
    return bound;
  }

  /** Keys of a few fields, each a constant, one of some ids, or drawn anew. Some tables mix two. */
  private static Supplier<byte[]> shapeOfKeys(Random random) {
    if (random.nextInt(6) == 0) {
      List<Supplier<byte[]>> two = List.of(shapeOfKeys(random), shapeOfKeys(random));
      return () -> two.get(random.nextInt(2)).get();
    }
    List<Supplier<byte[]>> fields =
        Stream.generate(() -> field(random)).limit(1 + random.nextInt(4)).toList();
    return () -> fields.stream().map(Supplier::get).reduce(Bytes.EMPTY, Bytes::concat);
  }

  private static Supplier<byte[]> field(Random random) {
    int longest = pick(random, 1, 2, 4, 8, 8, 20, 20, 505);
    int spread = pick(random, 1, 1, longest + 1);
    int kind = random.nextInt(3);
    Supplier<byte[]> fresh =
        () -> {
          int length = longest - random.nextInt(spread);
          return kind == 0
              ? noise(random, length)
              : kind == 1 ? edgeBytes(random, length) : digits(random, length);
        };
    List<byte[]> ids = Stream.generate(fresh).limit(pick(random, 1, 5, 200, 1000)).toList();
    return random.nextInt(3) == 0 ? fresh : () -> ids.get(random.nextInt(ids.size()));
  }

  private static byte[] noise(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private static byte[] edgeBytes(Random random, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = EDGE_BYTES[random.nextInt(EDGE_BYTES.length)];
    }
    return bytes;
  }

  /** Each digit is half as likely as the one before, which makes for long codes. */
  private static byte[] digits(Random random, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) ('0' + Integer.numberOfTrailingZeros(random.nextInt()));
    }
    return bytes;
  }

  private static int pick(Random random, int... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
