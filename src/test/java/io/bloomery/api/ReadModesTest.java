package io.bloomery.api;

import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.options.Compression;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.options.ReadMode;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.RealFiles;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReadModesTest {
  @TempDir Path folder;

  private Store open(ReadMode mode) {
    return Store.open(folder, manual().readMode(mode).build());
  }

  private void writeTable(int keys) {
    try (Store store = open(ReadMode.POSITIONAL)) {
      fill(store, 0, keys, 1);
      store.flush();
      store.put(key(keys), noise(keys, 100));
    }
  }

  private static void assumeOffered(ReadMode mode) {
    RealFiles.assumeSupported(mode);
  }

  @Test
  @EnabledOnOs(value = OS.WINDOWS, disabledReason = "other systems have direct reads")
  void directReadsAreRefusedByNameOnWindows() {
    assertThatThrownBy(() -> open(ReadMode.DIRECT))
        .isInstanceOf(StoreException.class)
        .hasMessageContainingAll("ReadMode.DIRECT", "Windows");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aMappedReadCrossesThePartsOfALargeFile() throws IOException {
    Path sparse = folder.resolve("sparse");
    long offset = (1L << 30) - 100;
    try (FileChannel file =
        FileChannel.open(
            sparse,
            StandardOpenOption.WRITE,
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.SPARSE)) {
      file.write(ByteBuffer.wrap(noise(0, 300)), offset);
    }
    try (ReadableFile file = new LocalDisk(ReadMode.MAPPED).open(sparse)) {
      assertThat(file.read(offset, 300)).isEqualTo(noise(0, 300));
    }
  }

  private long mappings() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains(folder.toString()))
        .count();
  }

  private static long bytesFromDevice() throws IOException {
    String line =
        Files.readAllLines(Path.of("/proc/thread-self/io")).stream()
            .filter(each -> each.startsWith("read_bytes"))
            .findFirst()
            .orElseThrow();
    return Long.parseLong(line.substring(line.indexOf(' ') + 1));
  }

  @ParameterizedTest
  @EnumSource
  void largeValuesMakeTheRoundTrip(ReadMode mode) {
    assumeOffered(mode);
    try (Store store = open(mode)) {
      IntStream.range(0, 9).forEach(i -> store.put(key(i), noise(i, (1 << (2 * i + 4)) + i)));
      store.compact();
      IntStream.range(0, 9)
          .forEach(i -> assertThat(store.get(key(i))).isEqualTo(noise(i, (1 << (2 * i + 4)) + i)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DIRECT", "MAPPED"})
  void damageAnywhereGivesTheRightAnswerOrAnError(ReadMode mode) throws IOException {
    assumeOffered(mode);
    writeTable(40);
    Options readOnly = manual().readMode(mode).readOnly(true).build();
    for (Path file : files(folder, "").stream().filter(path -> !path.endsWith("LOCK")).toList()) {
      byte[] whole = Files.readAllBytes(file);
      for (int offset = 0;
          offset < whole.length;
          offset += Fixtures.LONG ? 1 : 1 + whole.length / 60) {
        byte[] flipped = whole.clone();
        flipped[offset] ^= 4;
        for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, offset))) {
          Files.write(file, damaged);
          assertThatThrownBy(
                  () -> {
                    try (Store store = Store.open(folder, readOnly)) {
                      IntStream.rangeClosed(0, 40)
                          .forEach(i -> assertThat(store.get(key(i))).isEqualTo(noise(i, 100)));
                    }
                  })
              .isInstanceOf(CorruptionException.class);
        }
      }
      Files.write(file, whole);
    }
    if (OS.LINUX.isCurrentOs()) {
      assertThat(mappings()).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows does not shorten a mapped file")
  void aTableThatIsShortenedWhileOpenIsDamageAndNoCrash(ReadMode mode) throws IOException {
    writeTable(2000);
    try (Store store = open(mode)) {
      // Often enough for the read to be compiled, which changes how the JVM reports the fault.
      IntStream.range(0, mode == ReadMode.MAPPED ? 100_000 : 1)
          .forEach(i -> store.get(key(i % 2000)));
      try (FileChannel table =
          FileChannel.open(files(folder, ".sst").get(0), StandardOpenOption.WRITE)) {
        table.truncate(10_000);
      }
      for (int i = 1000; i < 1100; i++) {
        byte[] key = key(i);
        assertThatThrownBy(() -> store.get(key)).isInstanceOf(CorruptionException.class);
      }
      assertThat(store.get(key(1))).isEqualTo(noise(1, 100));
    }
  }

  @RepeatedTest(20)
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs /proc")
  void noMappingOutlivesItsTable() throws IOException {
    writeTable(100);
    try (Store store = open(ReadMode.MAPPED)) {
      Cursor cursor = store.scan(KeyRange.all());
      store.compact();
      assertThat(mappings()).isEqualTo(2);
      cursor.close();
      assertThat(mappings()).isOne();
      assertThat(store.scan(KeyRange.all()).next()).isTrue();
    }
    assertThat(mappings()).isZero();
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs /proc")
  void aDirectBlockReadIsADeviceRead() throws IOException {
    String type = Files.getFileStore(folder).type();
    assumeTrue(Set.of("ext4", "xfs").contains(type), type);
    writeTable(2000);
    try (Store store = open(ReadMode.DIRECT)) {
      keysOf(store, KeyRange.all());
      long before = bytesFromDevice();
      long asked = Fixtures.during(store, () -> keysOf(store, KeyRange.all())).bytesRead();

      assertThat(bytesFromDevice() - before).isBetween(asked, 3 * asked);
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs /proc")
  void aFileSystemWithoutDirectIoIsNamed() {
    assertThatThrownBy(() -> new LocalDisk(ReadMode.DIRECT).open(Path.of("/proc/self/status")))
        .isInstanceOf(StoreException.class)
        .hasMessageContainingAll("no direct I/O", "ReadMode.POSITIONAL");
  }

  @Test
  void aMissingFlagOrLibrarySaysWhatToAddAndCreatesNothing() throws Exception {
    String all = System.getProperty("java.class.path");
    String without =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(all)
            .filter(entry -> !entry.contains("openhft"))
            .collect(Collectors.joining(File.pathSeparator));

    assertThat(inChild(all, ReadMode.MAPPED))
        .contains("--add-exports java.base/sun.nio.ch=ALL-UNNAMED");
    assertThat(inChild(without, ReadMode.MAPPED)).contains("net.openhft:chronicle-bytes:2026.4");
    assertThat(folder).isEmptyDirectory();
    assertThat(inChild(without, OS.WINDOWS.isCurrentOs() ? ReadMode.POSITIONAL : ReadMode.DIRECT))
        .isEqualTo("read 100");
  }

  private String inChild(String classPath, ReadMode mode) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process child =
        new ProcessBuilder(
                java, "-cp", classPath, Child.class.getName(), folder.toString(), mode.name())
            .redirectErrorStream(true)
            .start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    child.waitFor();
    return output;
  }

  static final class Child {
    private Child() {}

    public static void main(String[] args) {
      try (Store store =
          Store.open(
              Path.of(args[0]),
              manual().readMode(ReadMode.valueOf(args[1])).compression(Compression.LZ4).build())) {
        store.put(key(1), new byte[100]);
        store.flush();
        System.out.print("read " + store.get(key(1)).length);
      }
    }
  }
}
