package io.bloomery.map;

import static io.bloomery.rig.Fixtures.hex;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.error.CodecException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"ArrayRecordComponent", "UnusedVariable"})
class CodecTest {
  private final Random random = new Random(1);
  private final RandomKeys any = new RandomKeys(random);

  private record Name(String first, String last) {}

  private record Mixed(Name name, byte[] blob, long number, Instant time) {}

  private static final Comparator<Name> BY_NAME =
      comparing(Name::first, RandomKeys.BY_CODE_POINT)
          .thenComparing(Name::last, RandomKeys.BY_CODE_POINT);

  @Test
  void bytesSortAsTheirValuesDoAndComeBackAsThose() {
    check(Codec.STRING, any::text, RandomKeys.BY_CODE_POINT);
    check(Codec.BYTES, any::bytes, Arrays::compareUnsigned);
    check(Codec.LONG, any::number, naturalOrder());
    check(Codec.INTEGER, any::integer, naturalOrder());
    check(Codec.UUID, any::uuid, naturalOrder());
    check(Codec.INSTANT, any::instant, naturalOrder());
    check(Codec.record(Name.class), () -> new Name(any.text(), any.text()), BY_NAME);
    check(
        Codec.record(Mixed.class),
        () -> new Mixed(new Name("", any.text()), any.bytes(), any.edge(), any.instant()),
        comparing(Mixed::name, BY_NAME)
            .thenComparing(Mixed::blob, Arrays::compareUnsigned)
            .thenComparingLong(Mixed::number)
            .thenComparing(Mixed::time));
  }

  private static <T> void check(Codec<T> codec, Supplier<T> values, Comparator<T> order) {
    for (int i = 0; i < 20_000; i++) {
      T a = values.get();
      T b = values.get();
      int ofBytes = Arrays.compareUnsigned(codec.encode(a), codec.encode(b));
      if (Integer.signum(ofBytes) != Integer.signum(order.compare(a, b))
          || order.compare(codec.decode(codec.encode(a)), a) != 0) {
        throw new AssertionError(a + " and " + b);
      }
    }
  }

  /** Otherwise a key could be listed that no get would find. */
  @Test
  void changedBytesAreRefusedOrAreTheOneEncodingOfAnotherValue() {
    Codec<Mixed> codec = Codec.record(Mixed.class);
    int refused = 0;
    for (int i = 0; i < 10_000; i++) {
      Name name = new Name(any.text(), any.text());
      byte[] bytes = codec.encode(new Mixed(name, any.bytes(), any.number(), any.instant()));
      bytes[random.nextInt(bytes.length)] = (byte) any.integer();
      bytes = Arrays.copyOf(bytes, bytes.length + random.nextInt(8) / 7 - random.nextInt(8) / 7);
      try {
        assertThat(codec.encode(codec.decode(bytes))).isEqualTo(bytes);
      } catch (CodecException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(2000, 8000);
  }

  @Test
  void anErrorSaysWhyBytesDoNotFit() {
    refuses(Codec.LONG, "313233", "3 bytes are not a Long: it needs more");
    refuses(Codec.INTEGER, "0000000000", "5 bytes are not an Integer: it ends after 4");
    refuses(Codec.STRING, "61ff", "2 bytes are not a String: the text is not UTF-8 at its byte 1");
    refuses(Codec.STRING, "eda080", "not UTF-8");
    refuses(Codec.INSTANT, "80000000000000003b9aca00", "nanoseconds");
    refuses(Codec.INSTANT, "ffffffffffffffff00000000", "exceeds minimum or maximum");
    refuses(Codec.record(Name.class), "610062", "not the record Name: it needs more");
    refuses(Codec.record(Name.class), "0103000000", "01 with neither 01 nor 02");
  }

  private static void refuses(Codec<?> codec, String bytes, String message) {
    assertThatThrownBy(() -> codec.decode(hex(bytes)))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining(message);
  }

  @Test
  void halfOfASurrogatePairIsRefusedAndNotTakenForAQuestionMark() {
    for (String broken : List.of("\ud83d", "a\ude00", "\ude00\ud83d", "\ud83d\ude00\ud83d")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Codec.STRING.encode(broken))
          .withMessageContaining("surrogate");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Codec.record(Name.class).encode(new Name("", broken)));
    }
  }

  @Test
  void aComponentWithNoCodecIsNamedAtOnce() {
    record Price(long id, double amount) {}
    record Tagged(List<String> tags) {}
    record Outer(Price price) {}
    record Node(long id, Node next) {}
    record Box<T>(T content) {}
    refusesType(Price.class, "Price.amount has the type double, which has no codec");
    refusesType(Tagged.class, "Tagged.tags has the type java.util.List<java.lang.String>");
    refusesType(Outer.class, "Price.amount");
    refusesType(Node.class, "Node.next makes Node contain itself");
    refusesType(Box.class, "Box.content has the type T");
    refusesType(Record.class, "is not a record");
  }

  private static void refusesType(Class<? extends Record> type, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Codec.record(type))
        .withMessageContaining(message);
  }

  @Test
  void recordsOfUnusualShapesWork() {
    record Nothing() {}
    record Pair(Name left, Name right) {}
    record Spread(byte... bytes) {}
    assertThat(roundTrip(Nothing.class, new Nothing())).isEqualTo(new Nothing());
    Pair pair = new Pair(new Name("a", "b"), new Name("c", "d"));
    assertThat(roundTrip(Pair.class, pair)).isEqualTo(pair);
    assertThat(roundTrip(Spread.class, new Spread(hex("0007"))).bytes).containsExactly(0, 7);
  }

  private static <R extends Record> R roundTrip(Class<R> type, R value) {
    return Codec.record(type).decode(Codec.record(type).encode(value));
  }

  @Test
  void aNullComponentIsNamed() {
    assertThatNullPointerException()
        .isThrownBy(() -> Codec.record(Name.class).encode(new Name("a", null)))
        .withMessage("Name.last must not be null");
  }

  @Test
  void whatAUsersCodeThrowsIsTheCauseUnlessItIsAnError() {
    record Age(int years) {
      Age {
        if (years < 0) {
          throw new IllegalStateException("unborn");
        }
        if (years > 200) {
          throw new StackOverflowError();
        }
      }
    }
    Codec<Age> ages = Codec.record(Age.class);
    assertThat(ages.decode(Codec.INTEGER.encode(36))).isEqualTo(new Age(36));
    assertThatThrownBy(() -> ages.decode(Codec.INTEGER.encode(-1)))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("unborn")
        .hasCauseInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> ages.decode(Codec.INTEGER.encode(201)))
        .isInstanceOf(StackOverflowError.class);

    Codec<String> nulls = Codec.of(text -> null, bytes -> null);
    refuses(nulls, "00", "the decode function returned null");
    assertThatNullPointerException()
        .isThrownBy(() -> nulls.encode("a"))
        .withMessageContaining("encode function");
  }
}
