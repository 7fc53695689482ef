package io.bloomery.benchmarks.ranges;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bloomery.options.KeyRange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** A shape of keys, and the ranges that are asked of it. */
public enum RangeWorkload {
  RANDOM("Random keys: a prefix", 3, 4),
  CLICKS("User and time: a minute", 8, 12),
  DAY("Tenant, kind and date: a day", 27, 30),
  WEEK("Tenant, kind and date: a week", 20, 27),
  WORDS("Words: a prefix", 4, 6);

  private static final int ROWS_PER_USER = 10;
  private static final int ROWS_PER_TENANT = 50;
  private static final long FIRST_MILLI = Duration.ofDays(20_454).toMillis();
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 1, 1);

  /** All of one length, so that a prefix of fixed length can end with the date. */
  private static final List<String> KINDS = List.of("alerts", "orders", "quotes", "visits");

  final String title;

  /** The lengths of a prefix that RocksDB is tried with. */
  private final int shortPrefix;

  private final int longPrefix;

  RangeWorkload(String title, int shortPrefix, int longPrefix) {
    this.title = title;
    this.shortPrefix = shortPrefix;
    this.longPrefix = longPrefix;
  }

  List<Integer> prefixLengths() {
    return List.of(shortPrefix, longPrefix);
  }

  /** Draws keys, which may repeat, and ranges, which may hold some. */
  record Draws(int rows, Supplier<byte[]> keys, Supplier<KeyRange> ranges) {}

  Draws draws(int rows, Path wordList) {
    SplittableRandom random = new SplittableRandom(1);
    return switch (this) {
      case RANDOM ->
          new Draws(rows, () -> noise(random, 16), () -> KeyRange.prefix(noise(random, 4)));
      case CLICKS -> clicks(rows, random);
      case DAY -> tenants(rows, 1, random);
      case WEEK -> tenants(rows, 7, random);
      case WORDS -> words(rows, wordList, random);
    };
  }

  static byte[] noise(SplittableRandom random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  /** Clicks lie within 30 days. Half of the users who are asked about have none. */
  private static Draws clicks(int rows, SplittableRandom random) {
    int users = rows / ROWS_PER_USER;
    long span = Duration.ofDays(30).toMillis();
    return new Draws(
        rows,
        () -> click(random.nextInt(users), random.nextLong(span)),
        () -> {
          int user = random.nextInt(2 * users);
          long from = random.nextLong(span);
          return KeyRange.between(click(user, from), click(user, from + 60_000));
        });
  }

  private static byte[] click(int user, long milli) {
    long id = new SplittableRandom(user).nextLong();
    return ByteBuffer.allocate(16).putLong(id).putLong(FIRST_MILLI + milli).array();
  }

  private static Draws tenants(int rows, int days, SplittableRandom random) {
    Supplier<String> folder =
        () ->
            "tenant/%05d/%s/"
                .formatted(
                    random.nextInt(rows / ROWS_PER_TENANT),
                    KINDS.get(random.nextInt(KINDS.size())));
    Supplier<LocalDate> day = () -> FIRST_DAY.plusDays(random.nextInt(365));
    return new Draws(
        rows,
        () -> bytes(folder.get() + day.get() + "/" + random.nextInt(100)),
        () -> {
          String start = folder.get();
          LocalDate first = day.get();
          byte[] end = KeyRange.prefix(bytes(start + first.plusDays(days - 1))).upperBound();
          return KeyRange.between(bytes(start + first), requireNonNull(end));
        });
  }

  /** Some words of a list are stored, and the start of any word of it is asked for. */
  private static Draws words(int rows, Path wordList, SplittableRandom random) {
    try {
      List<String> words = Files.readAllLines(wordList);
      Supplier<String> word = () -> words.get(random.nextInt(words.size()));
      return new Draws(
          Math.min(rows, words.size() / 2),
          () -> bytes(word.get()),
          () -> {
            String whole = word.get();
            return KeyRange.prefix(bytes(whole.substring(0, 1 + random.nextInt(whole.length()))));
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
