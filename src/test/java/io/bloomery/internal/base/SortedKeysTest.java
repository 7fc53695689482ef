package io.bloomery.internal.base;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.hex;
import static io.bloomery.rig.Fixtures.hexOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.rig.CloseKeys;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.Sweeps;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortedKeysTest {
  @Test
  void aSearchFindsTheKeyOrTheNextOne() {
    SortedKeys keys = new SortedKeys(List.of(bytes("ant"), bytes("bee"), bytes("cat")));

    assertThat(keys.firstAtOrAfter(bytes(""))).isZero();
    assertThat(keys.firstAtOrAfter(bytes("bee"))).isEqualTo(1);
    assertThat(keys.firstAtOrAfter(bytes("beetle"))).isEqualTo(2);
    assertThat(keys.firstAtOrAfter(bytes("dog"))).isEqualTo(3);
  }

  @Test
  void theSpanIncludesBothEnds() {
    SortedKeys keys = keys("20", "40");

    assertThat(
            Stream.of("", "1fff", "20", "30", "40", "4000").filter(key -> keys.surrounds(hex(key))))
        .containsExactly("20", "30", "40");
  }

  @Test
  void aKeyWithoutTheSharedPrefixIsBeforeOrAfterAll() {
    SortedKeys keys = keys("505001", "505009");

    assertThat(search(keys, "50", "504f05", "505105")).containsExactly(0, 0, 2);
    assertThat(keys.surrounds(hex("5051050000000000"))).isFalse();
  }

  @Test
  void bytesAreUnsigned() {
    assertThat(search(keys("01", "7f", "80", "ff"), "7f00", "80", "81", "ff00"))
        .containsExactly(2, 2, 3, 4);
  }

  @Test
  void theEmptyKeyAndTrailingZerosAreKeysOfTheirOwn() {
    assertThat(search(keys(""), "", "00")).containsExactly(0, 1);
    assertThat(search(keys("", "00", "0000"), "", "00", "0000", "000000"))
        .containsExactly(0, 1, 2, 3);
  }

  @Test
  void keysWhoseHeadsTieAreToldApartByTheRest() {
    String seven = "11".repeat(7);
    SortedKeys keys = keys("00", seven + "10", seven + "11", seven + "1180", "ff");

    assertThat(search(keys, seven + "10", seven + "11", seven + "117f", seven + "1181"))
        .containsExactly(1, 2, 3, 4);
  }

  @Test
  void aKeyWithTheLargestHeadIsNotTakenForPadding() {
    String largest = "ff".repeat(8);

    assertThat(search(keys("00", largest), largest, largest + "00")).containsExactly(1, 2);
    assertThat(search(keys("00", "01"), largest)).containsExactly(2);
  }

  @Test
  void aRepeatedKeyIsFoundAtItsFirstPlace() {
    assertThat(search(keys("10", "20", "20", "20", "30"), "20", "21")).containsExactly(1, 4);
    assertThat(search(new SortedKeys(Collections.nCopies(40, hex("20"))), "1f", "20", "2000"))
        .containsExactly(0, 0, 40);
  }

  @Test
  void theKeysAreCopiedInAndOut() {
    byte[] given = hex("20");
    SortedKeys keys = new SortedKeys(List.of(given));
    given[0] = 0;
    keys.get(0)[0] = 0;

    assertThat(keys.get(0)).isEqualTo(hex("20"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 15, 16, 17, 31, 32, 33, 48, 49, 80, 255, 256, 257})
  void everyKeyAndGapIsFoundWhereverTheLastGroupEnds(int size) {
    SortedKeys keys =
        new SortedKeys(IntStream.range(0, size).mapToObj(i -> Fixtures.key(2 * i + 1)).toList());

    for (int n = 0; n <= 2 * size; n++) {
      assertThat(keys.firstAtOrAfter(Fixtures.key(n))).as("key %d", n).isEqualTo(n / 2);
    }
  }

  @Test
  void answersAsASortedListDoes() {
    Sweeps.forSeeds(
        100,
        seed -> {
          SplittableRandom random = new SplittableRandom(seed);
          CloseKeys close = new CloseKeys(random);
          int shared = random.nextInt(18);
          List<byte[]> model =
              Stream.generate(() -> close.sharing(shared))
                  .limit(random.nextInt(1, 100))
                  .sorted(Arrays::compareUnsigned)
                  .toList();
          SortedKeys keys = new SortedKeys(model, 1 << random.nextInt(13));

          assertThat(IntStream.range(0, keys.size()).mapToObj(keys::get))
              .containsExactlyElementsOf(model);
          Stream.concat(model.stream(), Stream.generate(close::next).limit(50))
              .forEach(key -> assertSameAnswers(keys, model, key));
        });
  }

  /** Each part differs in its first byte and then agrees for long, so heads tie at every depth. */
  @Test
  void answersAsASortedListDoesForKeysOfManyLongParts() {
    Sweeps.forSeeds(
        20,
        seed -> {
          SplittableRandom random = new SplittableRandom(seed);
          int choices = 2 << random.nextInt(6);
          Supplier<byte[]> paths =
              () ->
                  bytes(
                      random
                          .ints(random.nextInt(1, 7), 0, choices)
                          .mapToObj(
                              part -> part + (random.nextInt(40) == 0 ? "/custom" : "/customers/"))
                          .collect(Collectors.joining()));
          List<byte[]> model =
              Stream.generate(paths).limit(600).sorted(Arrays::compareUnsigned).toList();
          SortedKeys keys = new SortedKeys(model);

          Stream.concat(model.stream(), Stream.generate(paths).limit(200))
              .forEach(key -> assertSameAnswers(keys, model, key));
        });
  }

  private static void assertSameAnswers(SortedKeys keys, List<byte[]> model, byte[] key) {
    long before = model.stream().filter(held -> Arrays.compareUnsigned(held, key) < 0).count();
    boolean spanned = Arrays.compareUnsigned(model.get(0), key) <= 0 && before < model.size();

    assertThat(keys.firstAtOrAfter(key)).as(hexOf(key)).isEqualTo(before);
    assertThat(keys.surrounds(key)).as(hexOf(key)).isEqualTo(spanned);
  }

  private static SortedKeys keys(String... inHex) {
    return new SortedKeys(Stream.of(inHex).map(Fixtures::hex).toList());
  }

  private static List<Integer> search(SortedKeys keys, String... inHex) {
    return Stream.of(inHex).map(key -> keys.firstAtOrAfter(hex(key))).toList();
  }
}
