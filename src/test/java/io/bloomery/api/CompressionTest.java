package io.bloomery.api;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static io.bloomery.rig.JsonRows.dictionaryOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomery.Store;
import io.bloomery.internal.base.Bytes;
import io.bloomery.options.Compression;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.JsonRows;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.RealFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionTest {
  private static final int ROWS = 6000;

  @TempDir Path folder;
  private int stores;

  private static void put(Store store, int from, int to, IntFunction<byte[]> values) {
    IntStream.range(from, to).forEach(i -> store.put(key(i), values.apply(i)));
  }

  private static void check(Store store, int from, int to, IntFunction<byte[]> values) {
    IntStream.range(from, to)
        .forEach(i -> assertThat(store.get(key(i))).isEqualTo(values.apply(i)));
  }

  /** Returns the bytes of the tables after a flush, and after a merge. */
  private List<Long> sizes(Options.Builder options, int rows, IntFunction<byte[]> values) {
    try (Store store = RealFiles.openUnsynced(folder.resolve("s" + stores++), options)) {
      put(store, 0, rows, values);
      store.flush();
      long flushed = store.stats().tableBytes();
      store.compact();
      check(store, 0, rows, values);
      return List.of(flushed, store.stats().tableBytes());
    }
  }

  /** Returns the size at default settings over that with no compression, at its worst. */
  private double share(int rows, IntFunction<byte[]> values) {
    List<Long> packed = sizes(manual(), rows, values);
    List<Long> plain = sizes(manual().compression(Compression.NONE), rows, values);
    return Math.max((double) packed.get(0) / plain.get(0), (double) packed.get(1) / plain.get(1));
  }

  @Test
  void shortValuesThatAreAlikeShrinkByDefault() {
    assertThat(share(ROWS, i -> JsonRows.value(0, i))).isLessThan(0.3);
    assertThat(share(200, i -> JsonRows.value(0, i))).as("in a small table").isLessThan(0.4);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 8, 100, 3000, 40_000})
  void noiseAndEmptyValuesTakeNotOneByteMore(int length) {
    assertThat(share(Math.min(ROWS, 2_000_000 / (length + 1)), i -> noise(i, length))).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 90, 100, 3000})
  void longValuesShrink(int lines) {
    IntFunction<byte[]> values =
        i -> {
          StringBuilder text = new StringBuilder();
          IntStream.range(0, lines)
              .forEach(line -> text.append(new String(JsonRows.value(0, i + line), ISO_8859_1)));
          return bytes(text.toString());
        };
    assertThat(share(ROWS / lines, values)).isLessThan(0.25);
  }

  @Test
  void keyspacesOfDifferentKindsShareOneTable() {
    assertThat(share(2 * ROWS, i -> JsonRows.value(i / 1000, i))).isLessThan(0.35);
  }

  @Test
  void valuesShrinkBesideNoise() {
    int length = JsonRows.value(0, 0).length;
    assertThat(share(ROWS, i -> i < ROWS / 2 ? noise(i, length) : JsonRows.value(0, i)))
        .as("after a stretch of it")
        .isLessThan(0.68);
    assertThat(share(ROWS, i -> i % 5 > 0 ? noise(i, length) : JsonRows.value(0, i)))
        .as("one in five")
        .isLessThan(0.9);
  }

  /** Returns about 1 kB, in which no name of a field occurs twice. */
  private static byte[] document(int kind, int number) {
    return IntStream.range(0, 6)
        .mapToObj(part -> JsonRows.value(6 * kind + part, number))
        .reduce(Bytes::concat)
        .orElseThrow();
  }

  @Test
  void kindsThatTakeTurnsOrHaveFewOfTheKeysAreSampled() {
    assertThat(share(2000, i -> i % 2 == 0 ? noise(i, 2000) : document(0, i)))
        .as("a picture and a document for each user")
        .isLessThan(0.8);
    assertThat(share(80_000, i -> i % 81 == 0 ? document(0, i) : new byte[0]))
        .as("80 index rows for each document")
        .isLessThan(0.7);
  }

  @Test
  void aDictionaryServesAllOfALongValue() {
    IntFunction<byte[]> values =
        i ->
            IntStream.range(0, 8)
                .mapToObj(part -> document(part, i))
                .reduce(Bytes::concat)
                .orElseThrow();
    assertThat(share(300, values)).isLessThan(0.3);
  }

  @Test
  void oneLongValueThatDoesNotShrinkCostsTheOthersNothing() {
    byte[] hex = bytes(Fixtures.hexOf(noise(1, 20_000)));
    assertThat(share(ROWS, i -> i % 2000 == 0 ? hex : JsonRows.value(0, i))).isLessThan(0.36);
  }

  @Test
  void aMergeOfManyKindsAndACopyAreAboutAsSmallAsTheFlushes() {
    Path original = folder.resolve("original");
    try (Store store = RealFiles.openUnsynced(original, manual())) {
      for (int kind = 0; kind < 12; kind++) {
        int first = 2 * kind;
        put(store, 1000 * kind, 1000 * (kind + 1), i -> JsonRows.value(first + i % 2, i));
        store.flush();
      }
      long flushed = store.stats().tableBytes();
      store.compact();
      assertThat(store.stats().tableBytes()).isLessThan(flushed + flushed / 8);
    }
    Store.repair(original, folder.resolve("copy"));
    assertThat((double) files(folder.resolve("copy"), ".sst").get(0).toFile().length())
        .isLessThan(1.1 * files(original, ".sst").get(0).toFile().length());
  }

  @Test
  void aValueNeedNotSpellItsKeyAgain() {
    try (Store store = RealFiles.openUnsynced(folder, manual())) {
      for (int i = 0; i < ROWS; i++) {
        UUID id = UUID.nameUUIDFromBytes(key(i));
        store.put(bytes(id.toString()), bytes("{\"id\":\"" + id + "\"}"));
      }
      store.flush();
      assertThat(store.stats().tableBytes()).isLessThan(ROWS * 2L * 36);
    }
  }

  @Test
  void aStoreKeepsItsChoiceAndAMergeAppliesANewOne() {
    RealFiles.openUnsynced(folder, manual().compression(Compression.NONE)).close();
    long plain = compacted(manual());
    assertThat(plain).isGreaterThan((long) ROWS * JsonRows.value(0, 0).length);
    assertThat(compacted(manual().compression(Compression.LZ4))).isLessThan(plain / 3);
    assertThat(compacted(manual())).isLessThan(plain / 3);
    assertThat(compacted(manual().compression(Compression.NONE))).isEqualTo(plain);
  }

  private long compacted(Options.Builder options) {
    try (Store store = RealFiles.openUnsynced(folder, options)) {
      put(store, 0, store.get(key(0)) == null ? ROWS : 0, i -> JsonRows.value(0, i));
      store.compact();
      check(store, 0, ROWS, i -> JsonRows.value(0, i));
      return store.stats().tableBytes();
    }
  }

  private List<String> dictionaries() {
    return files(folder, ".sst").stream()
        .map(table -> Fixtures.hexOf(dictionaryOf(table)))
        .toList();
  }

  @Test
  void aDictionaryIsHandedOnUntilTheValuesChangeTheirKind() {
    try (Store store = RealFiles.openUnsynced(folder, manual())) {
      for (int table = 0; table < 4; table++) {
        int kind = table / 2;
        put(store, table * ROWS, (table + 1) * ROWS, i -> JsonRows.value(kind, i));
        store.flush();
      }
      List<String> each = dictionaries();
      assertThat(each).containsExactly(each.get(0), each.get(0), each.get(2), each.get(2));
      assertThat(each.get(2)).isNotEqualTo(each.get(0));
      long apart = store.stats().tableBytes();

      store.compact();
      assertThat(store.stats().tableBytes()).isLessThan(apart + apart / 10);
      check(store, 0, 4 * ROWS, i -> JsonRows.value(i / (2 * ROWS), i));
    }
  }

  @Test
  void anAutomaticMergeKeepsTheDictionaryOfItsInputs() {
    Options.Builder options = RealFiles.options().executor(Runnable::run);
    try (Store store = RealFiles.openUnsynced(folder, options)) {
      put(store, 0, ROWS, i -> JsonRows.value(0, i));
      store.flush();
      List<String> first = dictionaries();
      for (int round = 1; round < 10 && store.stats().compactionBytesWritten() == 0; round++) {
        int version = round;
        put(store, 0, ROWS, i -> JsonRows.value(0, i + version));
        store.flush();
      }
      assertThat(store.stats().compactionBytesWritten()).isPositive();
      assertThat(dictionaries()).containsOnlyElementsOf(first).doesNotContain("");
    }
  }

  @Test
  void aLoadInSmallFlushesEndsAsSmallAsOneInLargeFlushes() {
    List<Long> sizes = new ArrayList<>();
    for (int memtableBytes : List.of(40_000, 2 << 20)) {
      Options.Builder options =
          RealFiles.options().executor(Runnable::run).memtableBytes(memtableBytes);
      try (Store store = RealFiles.openUnsynced(folder.resolve("s" + stores++), options)) {
        int rows = 10 * ROWS;
        IntStream.range(0, rows)
            .map(i -> i * 7919 % rows)
            .forEach(i -> store.put(key(i), JsonRows.value(0, i)));
        store.flush();
        assertThat(store.stats().compactionBytesWritten()).isPositive();
        check(store, 0, rows, i -> JsonRows.value(0, i));
        sizes.add(store.stats().tableBytes());
      }
    }
    assertThat(sizes.get(0)).isCloseTo(sizes.get(1), withinPercentage(15));
  }

  private static byte[] withSecret(int number) {
    return bytes(new String(JsonRows.value(0, number), ISO_8859_1) + " Rumpelstiltskin");
  }

  private boolean anyFileHasTheSecret() throws IOException {
    for (Path file : files(folder, "")) {
      if (Files.size(file) > 0 && Files.readString(file, ISO_8859_1).contains("stilts")) {
        return true;
      }
    }
    return false;
  }

  /** A third of the rows have the secret, and the old dictionary would serve the others well. */
  @ParameterizedTest
  @ValueSource(strings = {"delete", "range", "overwrite", "expire"})
  void noFileHasARowThatWentBeforeACompact(String how) throws IOException {
    ManualClock clock = new ManualClock();
    try (Store store = RealFiles.openUnsynced(folder, manual().clock(clock))) {
      for (int i = 0; i < ROWS / 3; i++) {
        store.put(key(i), withSecret(i), Duration.ofDays(1));
      }
      put(store, ROWS / 3, ROWS, i -> JsonRows.value(0, i));
      store.flush();
      assertThat(new String(dictionaryOf(files(folder, ".sst").get(0)), ISO_8859_1))
          .contains("stilts");

      switch (how) {
        case "delete" -> IntStream.range(0, ROWS / 3).forEach(i -> store.delete(key(i)));
        case "range" -> store.deleteRange(KeyRange.between(key(0), key(ROWS / 3)));
        case "overwrite" -> put(store, 0, ROWS / 3, i -> JsonRows.value(0, i));
        default -> clock.advance(Duration.ofDays(2));
      }
      put(store, ROWS, 2 * ROWS, i -> JsonRows.value(0, i));
      store.compact();
      assertThat(anyFileHasTheSecret()).isFalse();

      put(store, 2 * ROWS, 3 * ROWS, i -> JsonRows.value(0, i));
      store.flush();
      assertThat(anyFileHasTheSecret()).as("after the next flush").isFalse();
      check(store, ROWS / 3, 3 * ROWS, i -> JsonRows.value(0, i));
    }
  }

  @Test
  void noFlushBesideACompactBringsADeletedRowBack() throws Exception {
    try (Store store = RealFiles.openUnsynced(folder, manual().memtableBytes(200_000))) {
      for (int round = 0; round < 5; round++) {
        put(store, 0, 900, i -> i % 2 == 0 ? withSecret(i) : JsonRows.value(0, i));
        store.flush();
        assertThat(anyFileHasTheSecret()).isTrue();
        store.deleteRange(KeyRange.between(key(0), key(900)));
        AtomicBoolean isCompacted = new AtomicBoolean();
        Fixtures.onThreads(
            2,
            thread -> {
              if (thread == 0) {
                store.compact();
                isCompacted.set(true);
              }
              for (int i = 0; !isCompacted.get() && i < 20 * ROWS; i++) {
                store.put(key(1000 + i % ROWS), JsonRows.value(0, i));
              }
            });
        store.flush();
        assertThat(anyFileHasTheSecret()).isFalse();
      }
    }
  }
}
