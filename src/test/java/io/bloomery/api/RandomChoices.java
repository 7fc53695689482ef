package io.bloomery.api;

import static io.bloomery.rig.Fixtures.hexOf;

import io.bloomery.options.Compression;
import io.bloomery.options.Durability;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;

/** Seeded keys, values and options that favour the edges. */
final class RandomChoices {
  private static final byte[] EDGE_BYTES = {0, 1, 0x7F, (byte) 0x80, (byte) 0xFF};

  private final Random random;
  private final InstantSource clock;
  final List<byte[]> keys = new ArrayList<>();

  private int alikeValues;

  RandomChoices(Random random, InstantSource clock) {
    this.random = random;
    this.clock = clock;
    for (int count = pick(20, 300, 3000); count > 0; count--) {
      keys.add(newKey());
    }
  }

  Options.Builder options() {
    Options.Builder options =
        Options.builder()
            .clock(clock)
            .memtableBytes(pick(256, 256, 2000, 30_000))
            .tableBytes(pick(1000, 5000, 50_000))
            .blockCacheBytes(pick(0, 10_000, 1 << 20))
            .useFilters(random.nextInt(5) > 0)
            .autoCompaction(random.nextInt(6) > 0)
            .durability(pick(Durability.values()));
    if (random.nextInt(3) > 0) {
      options.executor(Runnable::run);
    }
    if (options.build().durability() == Durability.BUFFERED) {
      options.writeAheadLog(random.nextInt(4) > 0);
    }
    if (random.nextBoolean()) {
      options.filter(policy());
    }
    if (random.nextBoolean()) {
      options.prefixLength(pick(0, 1, 2, 4, 8)).compression(pick(Compression.values()));
      if (random.nextBoolean()) {
        options.prefixDelimiter(EDGE_BYTES[random.nextInt(EDGE_BYTES.length)], pick(1, 2, 9));
      }
    }
    return options;
  }

  FilterPolicy policy() {
    return pick(
        FilterPolicy.none(),
        FilterPolicy.bloom(1),
        FilterPolicy.bloom(10),
        FilterPolicy.bloomForRate(0.0001),
        FilterPolicy.ribbon(10),
        FilterPolicy.ribbon(2),
        FilterPolicy.ribbonWithin(400));
  }

  byte[] key() {
    return keys.get(random.nextInt(random.nextInt(4) == 0 ? 5 : keys.size()));
  }

  /** Returns up to 16 keys that follow each other, in order. */
  List<byte[]> neighbours() {
    byte[] first = key();
    return keys.stream()
        .filter(key -> Arrays.compareUnsigned(key, first) >= 0)
        .sorted(Arrays::compareUnsigned)
        .limit(16)
        .toList();
  }

  /** A range, and the same as a test on keys in hex that shares no arithmetic with the store. */
  record Range(KeyRange keys, Predicate<String> contains) {}

  Range range() {
    byte[] a = key();
    byte[] b = key();
    byte[] low = hexOf(a).compareTo(hexOf(b)) <= 0 ? a : b;
    byte[] high = low == a ? b : a;
    String highHex = hexOf(high);
    return switch (random.nextInt(8)) {
      case 0 -> new Range(KeyRange.all(), key -> true);
      case 1 -> new Range(KeyRange.from(high), key -> key.compareTo(highHex) >= 0);
      case 2 -> between(low, high);
      case 3 -> narrowRange();
      default -> prefix(Arrays.copyOf(a, random.nextInt(a.length + 2)));
    };
  }

  /** Returns a range of a few keys. */
  Range narrowRange() {
    List<byte[]> near = neighbours();
    byte[] last = near.get(random.nextInt(near.size()));
    return between(near.get(0), Arrays.copyOf(last, last.length + random.nextInt(2)));
  }

  /** Returns a range that holds one key or none, often right beside a key. */
  Range tinyRange() {
    byte[] key = random.nextBoolean() ? key() : newKey();
    byte[] next = Arrays.copyOf(key, key.length + 1);
    byte[] later = Arrays.copyOf(next, next.length + 1);
    later[next.length] = (byte) random.nextInt();
    return pick(prefix(key), prefix(later), between(key, next), between(next, later));
  }

  private static Range between(byte[] low, byte[] high) {
    String lowHex = hexOf(low);
    String highHex = hexOf(high);
    return new Range(
        KeyRange.between(low, high),
        key -> key.compareTo(lowHex) >= 0 && key.compareTo(highHex) < 0);
  }

  private static Range prefix(byte[] prefix) {
    String prefixHex = hexOf(prefix);
    return new Range(KeyRange.prefix(prefix), key -> key.startsWith(prefixHex));
  }

  /** Returns a key after all the others, which is one of them from now on. */
  byte[] newLastKey() {
    byte[] key = new byte[28];
    Arrays.fill(key, (byte) 0xFF);
    ByteBuffer.wrap(key).putInt(24, keys.size());
    keys.add(key);
    return key;
  }

  /** Short keys of edge bytes, some behind a run of equal bytes that defeats every shortcut. */
  byte[] newKey() {
    int run = pick(0, 0, 0, 7, 17);
    byte[] key = new byte[run + random.nextInt(7)];
    Arrays.fill(key, EDGE_BYTES[random.nextInt(EDGE_BYTES.length)]);
    for (int i = run; i < key.length; i++) {
      key[i] = EDGE_BYTES[random.nextInt(EDGE_BYTES.length)];
    }
    return key;
  }

  byte[] value() {
    byte[] value =
        new byte[random.nextInt(random.nextInt(60) == 0 ? pick(6000, 6000, 24_000) : 60)];
    switch (random.nextInt(4)) {
      case 0 -> random.nextBytes(value);
      case 1 -> Arrays.fill(value, (byte) random.nextInt(2));
      default -> {
        // Alike to other values, for a dictionary, and of another kind after a while.
        new Random(alikeValues++ / 500).nextBytes(value);
        if (value.length > 0) {
          value[random.nextInt(value.length)] = (byte) random.nextInt();
        }
      }
    }
    return value;
  }

  @SafeVarargs
  final <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
