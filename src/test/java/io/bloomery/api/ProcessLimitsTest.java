package io.bloomery.api;

import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.dynatrace.hash4j.hashing.Hashing;
import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.error.StoreException;
import io.bloomery.options.Compression;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.options.ReadMode;
import io.bloomery.rig.ChildJvm;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.RealFiles;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Phaser;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs POSIX limits and permissions")
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProcessLimitsTest {
  private static final int TABLES = 2_000;
  private static final List<String> WITH_128_DESCRIPTORS =
      List.of("sh", "-c", "ulimit -n 128 && exec \"$@\"", "sh");

  @TempDir Path parent;

  /** Writes, reopens, reads and merges far more tables than it may have descriptors. */
  static final class ManyTables {
    private ManyTables() {}

    public static void main(String[] arguments) throws Exception {
      Path folder = Path.of(arguments[0]);
      try (Store store = RealFiles.openUnsynced(folder, RealFiles.churning().tableBytes(1))) {
        Fixtures.fill(store, 0, TABLES, 2);
        store.flush();
        Fixtures.fill(store, 1, TABLES, 2);
        store.compact();
      }
      try (Store store =
          RealFiles.openUnsynced(folder, RealFiles.churning().autoCompaction(false))) {
        System.out.println(store.stats().tables() + " tables");
        Fixtures.onThreads(3, thread -> checkAll(store));
        store.put(key(0), noise(0, 100));
        store.compact();
        checkAll(store);
      }
    }

    private static void checkAll(Store store) {
      for (int i = 0; i < TABLES; i++) {
        assertThat(store.get(key(i))).isEqualTo(noise(i, 100));
      }
      assertThat(Fixtures.keysOf(store, KeyRange.all())).hasSize(TABLES);
    }
  }

  @Test
  void twoThousandTablesWorkUnderALimitOf128Descriptors() throws Exception {
    try (ChildJvm child = new ChildJvm(WITH_128_DESCRIPTORS, ManyTables.class, parent)) {
      assertThat(child.finish()).containsExactly(TABLES + " tables");
    }
  }

  @Test
  void aThousandOpensAndClosesLeaveNoDescriptorWithoutHelpFromTheCollector() {
    // Stores and their forgotten handles stay reachable, so no cleaner can close their files.
    List<Object> reachable = new ArrayList<>();
    long before = 0;
    for (int i = 0; i <= 1_000; i++) {
      try (Store store = RealFiles.openUnsynced(parent, RealFiles.churning())) {
        Cursor cursor = store.scan(KeyRange.all());
        assertThat(cursor.next()).isEqualTo(i > 0);
        reachable.addAll(List.of(store, cursor, store.snapshot()));
        if (i % 50 == 0) {
          Fixtures.fill(store, i, i + 5, 1);
          store.compact();
        }
      }
      before = i == 0 ? RealFiles.openDescriptors() : before;
    }
    // The JVM may open a jar or two. The rarest leak, one for each compaction, would add twenty.
    assertThat(RealFiles.openDescriptors()).isLessThan(before + 5);
    assertThat(reachable).hasSize(3_003);
  }

  @Test
  void theLargestValueFromManyThreadsKeepsLittleNativeMemory() throws Exception {
    int threads = 3;
    byte[] value = new byte[Store.MAX_VALUE_BYTES];
    long before = directBytes();
    Phaser allAlive = new Phaser(threads);
    try (Store store = RealFiles.openUnsynced(parent, RealFiles.churning().autoCompaction(false))) {
      Fixtures.onThreads(
          threads,
          thread -> {
            try {
              store.put(key(thread), value);
              store.flush();
              assertThat(Arrays.equals(store.get(key(thread)), value)).isTrue();
            } finally {
              allAlive.arriveAndAwaitAdvance();
            }
            assertThat(directBytes() - before).isLessThan(4 << 20);
          });
    }
  }

  private static long directBytes() {
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
        .filter(pool -> pool.getName().equals("direct"))
        .mapToLong(BufferPoolMXBean::getMemoryUsed)
        .sum();
  }

  /** Shows that it cannot write to the folder, and then reads the store in it. */
  static final class Reader {
    private Reader() {}

    public static void main(String[] arguments) {
      Path folder = Path.of(arguments[0]);
      assertThatThrownBy(() -> Files.createFile(folder.resolve("probe")))
          .isInstanceOf(AccessDeniedException.class);
      assertThatThrownBy(() -> Store.open(folder, RealFiles.options().build()))
          .isInstanceOf(StoreException.class)
          .hasMessageContaining("permission denied");
      try (Store store = Store.open(folder, RealFiles.options().readOnly(true).build())) {
        System.out.println(Fixtures.keysOf(store, KeyRange.all()).size() + " keys");
      }
      assertThat(Store.verify(folder).problems()).isEmpty();
    }
  }

  @Test
  void aReadOnlyOpenWorksInAFolderThatCannotBeWritten() throws Exception {
    Path folder = parent.resolve("store");
    try (Store store = Store.open(folder, RealFiles.options().build())) {
      Fixtures.fill(store, 0, 100, 2);
      store.flush();
      Fixtures.fill(store, 1, 100, 2);
    }
    Map<String, String> before = Fixtures.contentsOf(folder);
    Fixtures.files(folder, "").forEach(file -> assertThat(file.toFile().setReadOnly()).isTrue());
    assertThat(folder.toFile().setReadOnly()).isTrue();
    try (ChildJvm child = new ChildJvm(boundByPermissions(folder), Reader.class, folder)) {
      assertThat(child.finish()).containsExactly("100 keys");
    } finally {
      folder.toFile().setWritable(true);
    }
    assertThat(Fixtures.contentsOf(folder)).isEqualTo(before);
  }

  /** Shows that it cannot list the folder's parent, and then makes a store in the folder. */
  static final class Tenant {
    private Tenant() {}

    public static void main(String[] arguments) {
      Path folder = Path.of(arguments[0]);
      assertThat(folder.getParent().toFile().list()).isNull();
      try (Store store = Store.open(folder, RealFiles.options().build())) {
        Fixtures.fill(store, 0, 100, 1);
        store.flush();
      }
    }
  }

  @Test
  void aStoreIsMadeUnderAParentThatCanOnlyBePassedThrough() throws Exception {
    Path closed = parent.resolve("closed");
    Path folder = Files.createDirectories(closed.resolve("store"));
    Files.setPosixFilePermissions(closed, PosixFilePermissions.fromString("--x--x--x"));
    try (ChildJvm child = new ChildJvm(boundByPermissions(closed), Tenant.class, folder)) {
      assertThat(child.finish()).filteredOn(line -> line.contains("cannot sync")).hasSize(1);
    } finally {
      Files.setPosixFilePermissions(closed, PosixFilePermissions.fromString("rwx------"));
    }
    try (Store store = Store.open(folder)) {
      assertThat(Fixtures.keysOf(store, KeyRange.all())).hasSize(100);
    }
  }

  /** Tries a store of many tables with ever more descriptors free, until it can read them all. */
  static final class Shortage {
    private Shortage() {}

    public static void main(String[] arguments) throws IOException {
      Path folder = Path.of(arguments[0]);
      Deque<FileInputStream> hoard = new ArrayDeque<>();
      try {
        while (true) {
          hoard.push(new FileInputStream("/dev/null"));
        }
      } catch (FileNotFoundException noneLeft) {
        for (int failures = 0; ; failures++) {
          try {
            System.out.println(countKeys(folder) + " keys");
            System.out.println(failures > 16 ? "after a shortage" : "at once");
            return;
          } catch (StoreException e) {
            hoard.pop().close();
          }
        }
      }
    }

    private static int countKeys(Path folder) {
      try (Store store = Store.open(folder, Options.builder().autoCompaction(false).build())) {
        return (int)
            IntStream.range(0, 40).filter(i -> store.contains(new byte[] {(byte) i})).count();
      }
    }
  }

  @Test
  void aShortageOfDescriptorsPassesOnceSomeAreFree() throws Exception {
    Path folder = parent.resolve("store");
    try (Store store = RealFiles.openUnsynced(folder, Fixtures.manual())) {
      for (byte i = 0; i < 40; i++) {
        store.put(new byte[] {i}, new byte[1]);
        store.flush();
      }
    }
    try (ChildJvm child =
        new ChildJvm(WITH_128_DESCRIPTORS, List.of("-cp", jarsFirst()), Shortage.class, folder)) {
      assertThat(child.finish()).containsExactly("40 keys", "after a shortage");
    }
  }

  /**
   * Returns a class path whose jars are all open once the main class is found. Loading a class from
   * a folder would need a descriptor, which a user of the library's jar never does.
   */
  private String jarsFirst() {
    String jar = parent.resolve("library.jar").toString();
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    assertThat(tool.run(System.out, System.err, "cf0", jar, "-C", "target/classes", "io")).isZero();
    Stream<String> others =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .sorted(Comparator.comparing(entry -> !entry.endsWith(".jar")));
    return Stream.concat(Stream.of(jar), others).collect(Collectors.joining(File.pathSeparator));
  }

  /** Uses a compressed store of many tables, and then asks for direct reads. */
  static final class BareRuntime {
    private BareRuntime() {}

    public static void main(String[] arguments) {
      Path folder = Path.of(arguments[0]);
      try (Store store =
          Store.open(
              folder, Fixtures.manual().tableBytes(1).compression(Compression.LZ4).build())) {
        IntStream.range(0, 20).forEach(i -> store.put(key(i), new byte[1000]));
        store.flush();
        store.put(key(0), new byte[1000]);
        store.put(key(19), new byte[1000]);
        store.compact();
        System.out.println(store.stats().tables() + " tables, " + store.get(key(7)).length);
      }
      try {
        Store.open(folder, Fixtures.manual().readMode(ReadMode.DIRECT).build()).close();
      } catch (StoreException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  @Test
  void theLibraryNeedsOnlyTheBaseModule() throws Exception {
    try (ChildJvm child =
        ChildJvm.withFlags(List.of("--limit-modules", "java.base"), BareRuntime.class, parent)) {
      assertThat(child.readLine()).isEqualTo("20 tables, 1000");
      assertThat(child.finish()).singleElement().asString().contains("DIRECT", "jdk.unsupported");
    }
  }

  @Test
  void jlinkMakesARuntimeInWhichAStoreCompresses() throws Exception {
    Path home = Path.of(System.getProperty("java.home"));
    assumeTrue(Files.exists(home.resolve("jmods")), "this JDK has no modules to link");
    Path hash4j =
        Path.of(Hashing.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path image = parent.resolve("image");
    String[] link = {
      "--module-path",
      "target/classes" + File.pathSeparator + hash4j,
      "--add-modules",
      "io.bloomery",
      "--output",
      image.toString()
    };
    assertThat(ToolProvider.findFirst("jlink").orElseThrow().run(System.out, System.err, link))
        .isZero();

    Process child =
        new ProcessBuilder(
                image.resolve("bin/java").toString(),
                "-cp",
                "target/test-classes",
                Linked.class.getName(),
                parent.resolve("store").toString())
            .redirectErrorStream(true)
            .start();
    assertThat(child.inputReader().lines()).containsExactly("io.bloomery 10000 true");
    assertThat(child.waitFor()).isZero();
  }

  /** Uses nothing of the tests' libraries. */
  static final class Linked {
    private Linked() {}

    public static void main(String[] arguments) {
      try (Store store = Store.open(Path.of(arguments[0]))) {
        store.put(new byte[1], new byte[10_000]);
        store.flush();
        System.out.println(
            Store.class.getModule().getName()
                + " "
                + store.get(new byte[1]).length
                + " "
                + (store.stats().tableBytes() < 1000));
      }
    }
  }

  /** Root goes anywhere, unless it gives up the capabilities that override permissions. */
  private static List<String> boundByPermissions(Path readOnlyFolder) {
    if (!Files.isWritable(readOnlyFolder)) {
      return List.of();
    }
    Path setpriv = Path.of("/usr/bin/setpriv");
    assumeTrue(Files.isExecutable(setpriv), "as root, this test needs setpriv");
    String without = "-dac_override,-dac_read_search";
    return List.of(setpriv.toString(), "--bounding-set=" + without, "--inh-caps=" + without);
  }
}
