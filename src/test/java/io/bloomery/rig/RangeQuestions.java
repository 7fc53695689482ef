package io.bloomery.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.options.KeyRange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A shape of keys for a store of about {@link #ROWS} rows, and the ranges that are asked of it.
 *
 * @param mostPercent the share of the unfiltered blocks that empty ranges may still fetch
 */
public record RangeQuestions(
    String name, int mostPercent, Function<Random, byte[]> key, Function<Random, KeyRange> range) {
  public static final int ROWS = 40_000;

  private static final long FIRST_MILLI = Instant.parse("2026-11-01T00:00:00Z").toEpochMilli();
  private static final long DAY = 86_400_000;
  private static final List<String> KINDS = List.of("clicks", "invoices", "orders", "payments");

  public static final RangeQuestions RANDOM =
      new RangeQuestions(
          "random: a prefix",
          3,
          random -> noise(random, 16),
          random -> KeyRange.prefix(noise(random, 3 + random.nextInt(6))));

  public static final RangeQuestions CLICKS =
      windows("binary id and time", 10, 60_000, RangeQuestions::binary);

  public static List<RangeQuestions> all() {
    return List.of(
        RANDOM,
        CLICKS,
        windows("binary id and time, few rows", 2, DAY, RangeQuestions::binary),
        windows(
            "numbered user and time", 3, 60_000, (user, time) -> bytes("user" + user + "/" + time)),
        windows(
            "UUID and date",
            10,
            3_600_000,
            (user, time) ->
                bytes(new UUID(id(user), id(~user)) + "/" + Instant.ofEpochSecond(time / 1000))),
        windows(
            "address and time",
            3,
            60_000,
            (user, time) ->
                bytes(
                    Long.toString(id(user) >>> 1, 36).substring(user % 5)
                        + "@example.org|"
                        + time)),
        windows(
            "name, time and page",
            6,
            3_600_000,
            (user, time) ->
                bytes(
                    Long.toString(id(user) >>> 1, 36).substring(user % 7)
                        + "/"
                        + time
                        + "/index.html".substring(0, 2 + (int) (time % 9)))),
        oneRowEach(),
        tenants("tenant: a day", 1),
        tenants("tenant: a week", 7),
        words());
  }

  /** One user in five is unknown. */
  private static RangeQuestions windows(
      String name, int rowsEach, long width, BiFunction<Integer, Long, byte[]> key) {
    int users = ROWS / rowsEach;
    return new RangeQuestions(
        name,
        5,
        random -> key.apply(random.nextInt(users), FIRST_MILLI + random.nextLong(90 * DAY)),
        random -> {
          int user = random.nextInt(users + users / 4);
          long from = FIRST_MILLI + random.nextLong(90 * DAY);
          return KeyRange.between(key.apply(user, from), key.apply(user, from + width));
        });
  }

  /** No two keys show where the time starts. */
  private static RangeQuestions oneRowEach() {
    AtomicInteger users = new AtomicInteger();
    RangeQuestions windows = windows("one row for each user", 1, 60_000, RangeQuestions::binary);
    return new RangeQuestions(
        windows.name,
        windows.mostPercent,
        random -> binary(users.getAndIncrement(), FIRST_MILLI + random.nextLong(90 * DAY)),
        windows.range);
  }

  private static byte[] binary(int user, long time) {
    return ByteBuffer.allocate(16).putLong(id(user)).putLong(time).array();
  }

  private static long id(int user) {
    return new SplittableRandom(user).nextLong();
  }

  private static RangeQuestions tenants(String name, int days) {
    Function<Random, String> folder =
        random -> "tenant/" + random.nextInt(ROWS / 40) + "/" + KINDS.get(random.nextInt(4)) + "/";
    Function<Random, LocalDate> day =
        random -> LocalDate.of(2026, 7, 1).plusDays(random.nextInt(365));
    return new RangeQuestions(
        name,
        5,
        random -> bytes(folder.apply(random) + day.apply(random) + "/" + random.nextInt(500)),
        random -> {
          String start = folder.apply(random);
          LocalDate first = day.apply(random);
          return KeyRange.between(bytes(start + first), bytes(start + first.plusDays(days)));
        });
  }

  private static RangeQuestions words() {
    try {
      List<String> words = Files.readAllLines(Path.of("testdata/words.txt"));
      Function<Random, String> word = random -> words.get(random.nextInt(words.size()));
      return new RangeQuestions(
          "words: a prefix",
          25,
          word.andThen(RangeQuestions::bytes),
          random -> {
            String whole = word.apply(random);
            return KeyRange.prefix(bytes(whole.substring(0, 1 + random.nextInt(whole.length()))));
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] noise(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  @Override
  public String toString() {
    return name;
  }
}
