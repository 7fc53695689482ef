package io.bloomery.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.StoreReader;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.stats.Stats;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** Small things that most tests need. */
public final class Fixtures {
  /** Whether to run the long form of each sweep. */
  public static final boolean LONG = Boolean.getBoolean("bloomery.long");

  private Fixtures() {}

  public static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  public static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }

  /** Returns the bytes in hex, which sorts as unsigned bytes do, or null for null. */
  public static String hexOf(byte[] bytes) {
    return bytes == null ? null : HexFormat.of().formatHex(bytes);
  }

  /** Returns keys that sort as their numbers do. */
  public static byte[] key(int number) {
    String digits = Integer.toString(number);
    return bytes("key" + "0".repeat(10 - digits.length()) + digits);
  }

  /** Returns bytes that depend on {@code seed} alone, and do not compress. */
  public static byte[] noise(long seed, int length) {
    byte[] noise = new byte[length];
    new SplittableRandom(seed).nextBytes(noise);
    return noise;
  }

  /** Options under which tables change only when the test says so, and no block is cached. */
  public static Options.Builder manual() {
    return Options.builder().autoCompaction(false).blockCacheBytes(0);
  }

  /** Puts every {@code step}th key below {@code end}, each with 100 bytes of its own noise. */
  public static void fill(Store store, int start, int end, int step) {
    for (int i = start; i < end; i += step) {
      store.put(key(i), noise(i, 100));
    }
  }

  /** Returns the keys of a scan, in hex. */
  public static List<String> keysOf(StoreReader reader, KeyRange range) {
    List<String> keys = new ArrayList<>();
    try (Cursor cursor = reader.scan(range)) {
      while (cursor.next()) {
        keys.add(HexFormat.of().formatHex(cursor.key()));
      }
    }
    return keys;
  }

  /** Returns what the store counted during {@code work}. */
  public static Stats during(Store store, Runnable work) {
    Stats before = store.stats();
    work.run();
    return store.stats().minus(before);
  }

  /** Returns the files of a folder that end in {@code suffix}, in the order of their names. */
  public static List<Path> files(Path folder, String suffix) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns each file's name and its bytes in hex, to show that nothing has changed. */
  public static Map<String, String> contentsOf(Path folder) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (Path file : files(folder, "")) {
      contents.put(
          file.getFileName().toString(), HexFormat.of().formatHex(Files.readAllBytes(file)));
    }
    return contents;
  }

  public static void flipBit(Path file, long offset) throws IOException {
    try (var open = new java.io.RandomAccessFile(file.toFile(), "rw")) {
      open.seek(offset);
      int original = open.read();
      open.seek(offset);
      open.write(original ^ 0x10);
    }
  }

  /** Runs {@code work} on so many threads at once, and passes on the first failure. */
  public static void onThreads(int threads, IntConsumer work) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<Future<?>> results = new ArrayList<>();
      for (int i = 0; i < threads; i++) {
        int thread = i;
        results.add(pool.submit(() -> work.accept(thread)));
      }
      for (Future<?> result : results) {
        result.get();
      }
    } finally {
      pool.shutdownNow();
    }
  }
}
