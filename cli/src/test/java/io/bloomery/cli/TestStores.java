package io.bloomery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.Store;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;

/** For making a store that a command is then run on, and for looking at its files afterwards. */
final class TestStores {
  private TestStores() {}

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  /** Returns keys that sort as their numbers do. */
  static byte[] key(int number) {
    return bytes(String.format(Locale.ROOT, "key%010d", number));
  }

  /** Returns bytes that depend on {@code seed} alone. */
  static byte[] noise(long seed, int length) {
    byte[] noise = new byte[length];
    new SplittableRandom(seed).nextBytes(noise);
    return noise;
  }

  /** Options under which tables change only when the test says so, and no block is cached. */
  static Options.Builder manual() {
    return Options.builder().autoCompaction(false).blockCacheBytes(0);
  }

  /**
   * Writes two runs, which each have one key such as "u1500/0" for the even users from 1000 to
   * 2998.
   */
  static void writeEvenUsers(Path folder, FilterPolicy policy) {
    try (Store store = Store.open(folder, manual().filter(policy).build())) {
      for (int run = 0; run < 2; run++) {
        for (int user = 1000; user < 3000; user += 2) {
          store.put(bytes("u" + user + "/" + run), bytes("v"));
        }
        store.flush();
      }
    }
  }

  /** Returns the files of a folder that end in {@code suffix}, in the order of their names. */
  static List<Path> files(Path folder, String suffix) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }

  /** Returns each file's bytes in hex, to show that nothing has changed. */
  static Map<String, String> contentsOf(Path folder) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (Path file : files(folder, "")) {
      contents.put(file.toString(), HexFormat.of().formatHex(Files.readAllBytes(file)));
    }
    return contents;
  }

  static void flipBit(Path file, int offset) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[offset] ^= 0x10;
    Files.write(file, bytes);
  }
}
