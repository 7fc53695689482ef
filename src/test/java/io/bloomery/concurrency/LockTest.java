package io.bloomery.concurrency;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.StoreLockedException;
import io.bloomery.error.WritesRefusedException;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.ChildJvm;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.Warnings;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LockTest {
  @TempDir Path parent;
  private Path folder;
  private ChildJvm other;

  /** Opens the store for each line, "read" or "write", and keeps it until the next line. */
  static final class Opener {
    private Opener() {}

    public static void main(String[] arguments) throws IOException {
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = input.readLine(); line != null; ) {
        try (Store store = open(Path.of(arguments[0]), line.equals("read"))) {
          System.out.println(store.contains(Fixtures.key(1)) ? "opened" : "empty");
          line = input.readLine();
        } catch (StoreLockedException e) {
          System.out.println("locked");
          line = input.readLine();
        }
      }
    }
  }

  private static Store open(Path folder, boolean readOnly) {
    return Store.open(folder, RealFiles.options().readOnly(readOnly).build());
  }

  @BeforeEach
  void createAStoreAndAnotherProcess() throws IOException {
    folder = parent.resolve("store");
    other = ChildJvm.start(Opener.class, folder);
    try (Store store = open(folder, false)) {
      Fixtures.fill(store, 0, 10, 1);
      store.flush();
    }
  }

  @AfterEach
  void endTheOtherProcess() {
    other.close();
  }

  @Test
  void anotherProcessHoldsTheLockUntilItIsKilled() throws IOException {
    assertThat(other.ask("write")).isEqualTo("opened");
    assertThatThrownBy(() -> open(folder, false))
        .isInstanceOf(StoreLockedException.class)
        .hasMessageContaining("another process");
    assertThatThrownBy(() -> Store.repair(folder, parent.resolve("repaired")))
        .isInstanceOf(StoreLockedException.class);

    other.kill();
    open(folder, false).close();
  }

  @Test
  void refusedOpensReadersAndCopiesDoNotDropTheLock() throws IOException {
    Path alias = RealFiles.link(parent.resolve("alias"), folder);
    try (Store store = open(folder, false)) {
      for (Path name : List.of(folder, alias)) {
        assertThatThrownBy(() -> open(name, false)).isInstanceOf(StoreLockedException.class);
        open(name, true).close();
        assertThat(Store.verify(name).problems()).isEmpty();
        assertThatIllegalArgumentException().isThrownBy(() -> store.backup(name));
      }
      store.checkpoint(parent.resolve("copy"));
      open(parent.resolve("copy"), false).close();

      assertThat(other.ask("write")).isEqualTo("locked");
      assertThat(other.ask("read")).isEqualTo("opened");
    }
    assertThat(other.ask("write")).isEqualTo("opened");
  }

  /** Reads every file, as a program that zips its own folder does. */
  private Path copyTo(String name) throws IOException {
    Path copy = Files.createDirectory(parent.resolve(name));
    for (Path file : Fixtures.files(folder, "")) {
      Files.copy(file, copy.resolve(file.getFileName()));
    }
    return copy;
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "about POSIX locks and links")
  void anOwnerThatCopiesItsOpenFolderKeepsOthersOutAndTheCopyOpens() throws IOException {
    try (Store store = open(folder, false);
        ChildJvm inCopy = ChildJvm.start(Opener.class, copyTo("copy"))) {
      assertThat(other.ask("write")).isEqualTo("locked");
      assertThat(other.ask("read")).isEqualTo("opened");
      assertThat(parent.resolve("copy/LOCK")).isNotEmptyFile();
      assertThat(inCopy.ask("write")).isEqualTo("opened");
      Fixtures.fill(store, 10, 20, 1);
      store.flush();
    }
    assertThat(folder.resolve("LOCK")).isEmptyFile();
    assertThat(other.ask("write")).isEqualTo("opened");
  }

  /** Starts an opener that can see no other process, as in another container. */
  private ChildJvm inAnotherContainer() throws IOException, InterruptedException {
    return inAnotherContainer(Opener.class, folder);
  }

  private static ChildJvm inAnotherContainer(Class<?> main, Path folder)
      throws IOException, InterruptedException {
    List<String> unshare =
        usable("unshare", "--map-root-user", "--pid", "--kill-child", "--mount-proc");
    return new ChildJvm(unshare, main, folder);
  }

  private Store openWith(ManualTicker ticker) {
    return StoreBridge.open(
        folder, RealFiles.options().build(), new Environment(new LocalDisk(), ticker));
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs namespaces")
  void anotherContainerIsRefusedThoughTheOwnerHasJustReadItsLockFile() throws Exception {
    ManualTicker ticker = new ManualTicker();
    try (ChildJvm contained = inAnotherContainer();
        Store store = openWith(ticker)) {
      assertThat(contained.ask("write")).isEqualTo("locked");
      copyTo("copy");
      assertThat(askWhileTicking(contained, "write", ticker)).isEqualTo("locked");
      Fixtures.fill(store, 10, 20, 1);
      store.sync();
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs namespaces")
  void anOwnerThatKeepsDroppingItsLockStopsBeforeAnotherContainerStarts() throws Exception {
    ManualTicker ticker = new ManualTicker();
    int acknowledged = 10;
    try (ChildJvm contained = inAnotherContainer();
        Warnings warnings = new Warnings()) {
      Store store = openWith(ticker);
      FutureTask<String> answer = new FutureTask<>(() -> contained.ask("write"));
      copyTo("copy");
      new Thread(answer).start();
      // It never holds the lock when the other asks, and ticks only once it has lost it.
      while (!isLockedByAnotherProcessForLong()) {
        store.put(Fixtures.key(acknowledged++), new byte[0]);
      }
      ticker.tick();
      assertThatThrownBy(() -> store.put(new byte[0], new byte[0]))
          .isInstanceOf(WritesRefusedException.class);
      assertThat(warnings.texts()).singleElement().asString().contains("taken over");
      assertThat(Files.size(folder.resolve("LOCK"))).as("the sign that it has stopped").isZero();
      RealFiles.closeFailed(store);
      assertThat(answer.get()).isEqualTo("opened");
      assertThat(contained.ask("read")).isEqualTo("opened");
      try (Store later = open(folder, true)) {
        assertThat(Fixtures.keysOf(later, KeyRange.all())).hasSize(acknowledged);
      }
    }
  }

  /** Opens and closes the store that each line names. */
  static final class OpenerOfMany {
    private OpenerOfMany() {}

    public static void main(String[] arguments) throws IOException {
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String name = input.readLine(); name != null; name = input.readLine()) {
        try {
          open(Path.of(arguments[0], name), false).close();
          System.out.println("opened");
        } catch (StoreLockedException e) {
          System.out.println("locked");
        }
      }
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs namespaces")
  void aLineRestoredInOneStoreDoesNotMakeItsOwnerCountAsEndedInAnother() throws Exception {
    ManualTicker ticker = new ManualTicker();
    Path restored = parent.resolve("restored");
    try (ChildJvm contained = inAnotherContainer(OpenerOfMany.class, parent);
        Store store = openWith(ticker)) {
      Store closed = open(restored, false);
      byte[] backup = Files.readAllBytes(restored.resolve("LOCK"));
      closed.close();
      Files.write(restored.resolve("LOCK"), backup);
      assertThat(askWhileTicking(contained, "restored", ticker)).isEqualTo("opened");

      copyTo("copy");
      assertThat(askWhileTicking(contained, "store", ticker)).isEqualTo("locked");
      Fixtures.fill(store, 10, 20, 1);
      store.sync();
    }
  }

  /** The first tick comes late enough for the other process to find a dropped lock free. */
  private static String askWhileTicking(ChildJvm other, String line, ManualTicker ticker)
      throws Exception {
    FutureTask<String> answer = new FutureTask<>(() -> other.ask(line));
    new Thread(answer).start();
    while (!answer.isDone()) {
      Thread.sleep(300);
      ticker.tick();
    }
    return answer.get();
  }

  /** Opens a store on a disk that is nearly full, and prints whether its lock file has a line. */
  static final class OnAFullDisk {
    private OnAFullDisk() {}

    public static void main(String[] arguments) throws IOException {
      Path folder = Path.of(arguments[0], "store");
      Path filler = Files.write(folder.resolveSibling("filler"), new byte[1500 << 10]);
      ManualTicker ticker = new ManualTicker();
      try (Store store =
          StoreBridge.open(
              folder, RealFiles.options().build(), new Environment(new LocalDisk(), ticker))) {
        ticker.tick();
        System.out.println(Files.size(folder.resolve("LOCK")) > 0);
        Files.delete(filler);
        ticker.tick();
        store.put(new byte[0], new byte[0]);
        System.out.println(Files.size(folder.resolve("LOCK")) > 0);
      }
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs namespaces")
  void aWriterThatOpenedOnAFullDiskNamesItselfOnceThereIsRoom() throws Exception {
    Path mount = Files.createDirectory(parent.resolve("mount"));
    String script = "mount -t tmpfs -o size=2m tmpfs \"$0\" && exec \"$@\"";
    List<String> wrapper =
        usable("unshare", "--map-root-user", "--mount", "sh", "-c", script, mount.toString());
    try (ChildJvm child = new ChildJvm(wrapper, OnAFullDisk.class, mount)) {
      assertThat(child.finish()).containsExactly("false", "true");
    }
  }

  /** Skips the test unless this user may run a program under {@code wrapper}. */
  private static List<String> usable(String... wrapper) throws IOException, InterruptedException {
    List<String> trial = new ArrayList<>(List.of("env"));
    trial.addAll(List.of(wrapper));
    trial.add("true");
    assumeTrue(new ProcessBuilder(trial).start().waitFor() == 0, "needs namespaces");
    return List.of(wrapper);
  }

  /** Looks twice, since an opener first takes the lock for only a moment. */
  private boolean isLockedByAnotherProcessForLong() throws Exception {
    String inode = ":" + Files.getAttribute(folder.resolve("LOCK"), "unix:ino") + " ";
    boolean wasLocked = Files.readString(Path.of("/proc/locks")).contains(inode);
    Thread.sleep(200);
    return wasLocked && Files.readString(Path.of("/proc/locks")).contains(inode);
  }

  @Test
  void renewingTheLockNeitherLetsAnotherProcessInNorLosesToOneThatIsRefused() throws Exception {
    ManualTicker ticker = new ManualTicker();
    try (Store store = openWith(ticker)) {
      FutureTask<List<String>> answers =
          new FutureTask<>(
              () -> {
                List<String> all = new ArrayList<>();
                while (all.size() < 500) {
                  all.add(other.ask("write"));
                }
                return all;
              });
      new Thread(answers).start();
      while (!answers.isDone()) {
        if (!OS.WINDOWS.isCurrentOs()) {
          Files.readAllBytes(folder.resolve("LOCK"));
        }
        ticker.tick();
      }
      assertThat(answers.get()).containsOnly("locked");
      assertThat(store.stats().writeFailure()).isEmpty();
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs /proc")
  void aLockFileRestoredInPlaceDoesNotBindForAnOwnerThatHasClosed() throws IOException {
    byte[] line;
    Store owner = open(folder, false);
    try (owner) {
      line = Files.readAllBytes(folder.resolve("LOCK"));
    }
    Files.write(folder.resolve("LOCK"), line);
    assertThat(other.ask("read")).isEqualTo("opened");
    assertThat(folder.resolve("LOCK")).hasBinaryContent(line);
    assertThat(other.ask("write")).isEqualTo("opened");
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs /proc")
  void anEarlierProcessWithTheSameNumberIsNotTheOwnerAndATakeoverStopsAWriter() throws IOException {
    Store store = open(folder, false);
    Path lock = folder.resolve("LOCK");
    Files.writeString(lock, Files.readString(lock).replaceFirst("\\+[0-9]+ ", "+1 "));

    assertThat(other.ask("write")).isEqualTo("opened");
    assertStopsAndHarmsNothing(store, "taken over");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "about POSIX locks and links")
  void anOwnerWhoseLockFileIsDeletedStopsBeforeItWrites() throws IOException {
    Store store = open(folder, false);
    Files.delete(folder.resolve("LOCK"));

    assertThat(other.ask("write")).isEqualTo("opened");
    assertStopsAndHarmsNothing(store, "deleted or replaced");
  }

  private void assertStopsAndHarmsNothing(Store store, String cause) throws IOException {
    Map<String, String> before = Fixtures.contentsOf(folder);
    assertThatThrownBy(() -> Fixtures.fill(store, 10, 20, 1)).hasMessageContaining(cause);
    assertThat(store.contains(Fixtures.key(1))).isTrue();
    RealFiles.closeFailed(store);
    assertThat(Fixtures.contentsOf(folder)).isEqualTo(before);
    assertThatThrownBy(() -> open(folder, false)).hasMessageContaining("another process");
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs /proc")
  void aKilledOwnerThatNobodyHasCollectedHoldsNothing() throws Exception {
    // The shell becomes a parent that never waits for its child.
    List<String> careless = List.of("sh", "-c", "exec 3<&0; \"$@\" <&3 & exec sleep 100", "sh");
    try (ChildJvm child = new ChildJvm(careless, Opener.class, folder)) {
      assertThat(child.ask("write")).isEqualTo("opened");
      String pid = Files.readString(folder.resolve("LOCK")).split(" ", -1)[1];
      ProcessHandle.of(Long.parseLong(pid)).orElseThrow().destroyForcibly();
      Path status = Path.of("/proc", pid, "status");
      while (!Files.readAllLines(status)
          .containsAll(List.of("State:\tZ (zombie)", "Threads:\t1"))) {
        Thread.sleep(5);
      }
      assertThat(other.ask("write")).isEqualTo("opened");
    }
  }

  @Test
  void aReaderKeepsNoWriterOut() throws IOException {
    try (Store reader = open(folder, true)) {
      assertThat(other.ask("write")).isEqualTo("opened");
      assertThat(reader.contains(Fixtures.key(1))).isTrue();
    }
  }

  @Test
  void aClassLoaderThatIsRefusedAndThenUnloadedDoesNotDropTheLock() throws Exception {
    Store owner = open(folder, false);
    try (owner) {
      WeakReference<ClassLoader> refused = refuseInAnotherLoader();
      while (refused.get() != null) {
        System.gc();
      }
      // Gives the JDK's cleaner its turn to close whatever that loader had left open.
      System.gc();
      Thread.sleep(100);
      assertThat(other.ask("write")).isEqualTo("locked");
    }
    try (URLClassLoader loader = anotherLoader();
        AutoCloseable store = openIn(loader)) {
      assertThat(store.getClass()).isNotEqualTo(Store.class);
      assertThatThrownBy(() -> open(folder, false)).hasMessageContaining("another class loader");
      assertThat(other.ask("write")).isEqualTo("locked");
    }
    open(folder, false).close();
  }

  private WeakReference<ClassLoader> refuseInAnotherLoader() throws IOException {
    try (URLClassLoader loader = anotherLoader()) {
      assertThatThrownBy(() -> openIn(loader)).cause().hasMessageContaining("another class loader");
      return new WeakReference<>(loader);
    }
  }

  private AutoCloseable openIn(ClassLoader loader) throws ReflectiveOperationException {
    return (AutoCloseable)
        loader.loadClass(Store.class.getName()).getMethod("open", Path.class).invoke(null, folder);
  }

  private static URLClassLoader anotherLoader() throws IOException {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }
}
