package io.bloomery.map;

import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.UUID;

/** Values from the edges of each type, which often repeat or start one another. */
record RandomKeys(Random random) {
  static final Comparator<String> BY_CODE_POINT =
      Comparator.comparing(text -> text.codePoints().toArray(), Arrays::compare);

  private static final int[] CODE_POINTS = {0, 1, 2, 'a', 'b', 0x7F, 0xE9, 0xFFFD, 0xFFFF, 0x1F600};
  private static final long[] NUMBERS = {Long.MIN_VALUE, -256, -1, 0, 1, 255, Long.MAX_VALUE};

  String text() {
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(4); left > 0; left--) {
      text.appendCodePoint(CODE_POINTS[random.nextInt(CODE_POINTS.length)]);
    }
    return text.toString();
  }

  byte[] bytes() {
    byte[] bytes = new byte[random.nextInt(4)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) random.nextInt(-2, 4);
    }
    return bytes;
  }

  long edge() {
    return NUMBERS[random.nextInt(NUMBERS.length)];
  }

  long number() {
    return random.nextBoolean() ? edge() : random.nextLong() >> random.nextInt(64);
  }

  int integer() {
    return (int) (random.nextBoolean() ? number() : number() >> 32);
  }

  UUID uuid() {
    return new UUID(number(), number());
  }

  Instant instant() {
    long seconds =
        Math.max(Instant.MIN.getEpochSecond(), Math.min(Instant.MAX.getEpochSecond(), number()));
    return Instant.ofEpochSecond(seconds, Math.floorMod(number(), 1_000_000_000));
  }
}
