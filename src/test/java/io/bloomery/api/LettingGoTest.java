package io.bloomery.api;

import static io.bloomery.rig.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.Transaction;
import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.schedule.SharedThreads;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.ChildJvm;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.stats.Stats;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What has been closed keeps no memory and no thread, even while it is still referenced. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LettingGoTest {
  private static final int MIB = 1 << 20;

  @TempDir Path folder;

  /** Prints the heap that each kind of closed handle keeps, in KiB for ten of them. */
  static final class ClosedHandles {
    private static final Object[] HANDLES = new Object[10];

    private ClosedHandles() {}

    public static void main(String[] arguments) {
      Path folder = Path.of(arguments[0]);
      handlesOfAClosedStore(folder.resolve("warm-up"));
      measure("stores", i -> handlesOfAClosedStore(folder.resolve("store" + i)));
      try (Store store = RealFiles.openUnsynced(folder.resolve("open"), Fixtures.manual())) {
        measure("cursors", i -> closedCursor(store));
        measure("transactions", i -> endedTransaction(store));
      }
    }

    private static void measure(String kind, IntFunction<Object> closedHandle) {
      Arrays.setAll(HANDLES, closedHandle);
      long with = usedHeap();
      Arrays.fill(HANDLES, null);
      System.out.println(kind + " " + (with - usedHeap()) / 1024);
    }

    private static long usedHeap() {
      System.gc();
      return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static Object handlesOfAClosedStore(Path path) {
      try (Store store = RealFiles.openUnsynced(path, Options.builder())) {
        Fixtures.fill(store, 0, 10_000, 1);
        store.flush();
        Fixtures.keysOf(store, KeyRange.all());
        store.put(key(0), new byte[2 * MIB]);
        Cursor cursor = store.scan(KeyRange.all());
        cursor.next();
        return List.of(store, store.keyspace("a"), store.snapshot(), store.begin(), cursor);
      }
    }

    private static Object closedCursor(Store store) {
      store.put(key(0), new byte[MIB]);
      try (Cursor cursor = store.scan(KeyRange.all())) {
        cursor.next();
        store.flush();
        return cursor;
      }
    }

    private static Object endedTransaction(Store store) {
      try (Transaction transaction = store.begin()) {
        transaction.put(key(1), new byte[MIB]);
        for (int i = 0; i < 10_000; i++) {
          transaction.contains(key(i + 2));
        }
        return List.of(transaction, transaction.scan(KeyRange.all()));
      }
    }
  }

  @Test
  void closedHandlesKeepNoRows() throws Exception {
    // Otherwise this collector leaves some dead objects in place, and counts them.
    List<String> flags = List.of("-XX:MarkSweepDeadRatio=0", "-XX:-UseTLAB");
    try (ChildJvm child = ChildJvm.withFlags(flags, ClosedHandles.class, folder)) {
      assertThat(child.finish())
          .hasSize(3)
          .allSatisfy(
              line -> assertThat(Long.parseLong(line.split(" ", -1)[1])).as(line).isLessThan(1024));
    }
  }

  @Test
  void whatOpenCursorsKeepIsCounted() {
    try (Store store = RealFiles.openUnsynced(folder, Fixtures.manual())) {
      Fixtures.fill(store, 0, 10_000, 1);
      long memtable = store.stats().memtableBytes();
      Cursor first = store.scan(KeyRange.all());
      Cursor second = store.scan(KeyRange.all());
      assertThat(store.stats().cursorBytes()).isZero();
      store.flush();
      Stats flushed = store.stats();
      assertThat(flushed.cursorBytes()).isEqualTo(memtable);
      assertThat(flushed.memtableBytes()).isEqualTo(memtable);

      Cursor third = store.scan(KeyRange.all());
      first.close();
      second.close();
      store.put(key(0), key(0));
      store.compact();
      store.put(key(0), key(0));
      assertThat(store.stats().asMap().get("cursorBytes"))
          .isBetween(flushed.filterBytes() + flushed.indexBytes(), memtable / 10);
      third.close();
      assertThat(store.stats().cursorBytes()).isZero();
    }
  }

  /** Stands for a web application that uses the library from a class loader above its own. */
  public static final class Application implements Callable<Object> {
    static final InheritableThreadLocal<Object> CONTEXT = new InheritableThreadLocal<>();
    private final Callable<Object> opener;

    public Application(Callable<Object> opener) {
      this.opener = opener;
    }

    @Override
    public Object call() throws Exception {
      CONTEXT.set(this);
      return opener.call();
    }
  }

  /** Prints whether an opener's classes can be unloaded, and the threads that a close leaves. */
  static final class Container {
    private Container() {}

    public static void main(String[] arguments) throws Exception {
      // The JDK's logging keeps its first user's context. A container has started it long before.
      LogManager.getLogManager();
      Path folder = Path.of(arguments[0]);
      AtomicReference<Store> store = new AtomicReference<>();
      WeakReference<ClassLoader> application = openFromAnApplication(folder, store);
      // A thread that has been joined may take a moment more to be forgotten.
      for (int tries = 0; tries < 20 && !application.refersTo(null); tries++) {
        Thread.sleep(50);
        System.gc();
      }
      System.out.println("unloaded " + application.refersTo(null));
      System.out.println("open " + threads().stream().distinct().toList());
      Store.open(folder.resolveSibling("other")).close();
      store.get().close();
      System.out.println("closed " + threads());
    }

    private static WeakReference<ClassLoader> openFromAnApplication(
        Path folder, AtomicReference<Store> opened) throws Exception {
      URL classes = Application.class.getProtectionDomain().getCodeSource().getLocation();
      try (URLClassLoader loader =
          new URLClassLoader(new URL[] {classes}, ClassLoader.getPlatformClassLoader())) {
        Callable<Object> opener =
            () -> {
              Store store = Store.open(folder, RealFiles.churning().build());
              Fixtures.fill(store, 0, 500, 1);
              return store;
            };
        Callable<?> application =
            (Callable<?>)
                loader
                    .loadClass(Application.class.getName())
                    .getConstructor(Callable.class)
                    .newInstance(opener);
        FutureTask<?> task = new FutureTask<>(application);
        Thread thread = new Thread(task);
        thread.setContextClassLoader(loader);
        thread.start();
        thread.join();
        opened.set((Store) task.get());
        return new WeakReference<>(loader);
      }
    }

    private static List<String> threads() {
      return Thread.getAllStackTraces().keySet().stream()
          .map(Thread::getName)
          .filter(name -> name.startsWith("bloomery"))
          .sorted()
          .toList();
    }
  }

  @Test
  void noThreadKeepsAnOpenersClassesAndNoneOutlivesTheLastClose() throws Exception {
    try (ChildJvm child = ChildJvm.start(Container.class, folder.resolve("store"))) {
      assertThat(child.finish())
          .containsExactly(
              "unloaded true", "open [bloomery-background, bloomery-timer]", "closed []");
    }
  }

  /** Has two of a store's own threads warn at once, to a log handler that closes the store. */
  static final class ClosingHandler {
    private ClosingHandler() {}

    public static void main(String[] arguments) throws InterruptedException {
      AtomicReference<Store> store = new AtomicReference<>();
      CountDownLatch warned = new CountDownLatch(2);
      CountDownLatch closed = new CountDownLatch(2);
      Logger logger = Logger.getLogger("io.bloomery");
      logger.setFilter(
          record -> {
            warned.countDown();
            while (warned.getCount() > 0) {
              Thread.onSpinWait();
            }
            RealFiles.closeFailed(store.get());
            closed.countDown();
            return false;
          });
      AtomicBoolean isBroken = new AtomicBoolean();
      Disk disk =
          new UnsyncedDisk() {
            @Override
            protected void sync(Path path, WritableFile file) {
              if (isBroken.get()) {
                // Second, since a store that refuses writes no longer asks its clock.
                while (warned.getCount() == 2) {
                  Thread.onSpinWait();
                }
                throw new StoreException("no sync");
              }
            }
          };
      Options options =
          Options.builder().clock(() -> isBroken.get() ? null : Instant.now()).build();
      store.set(
          StoreBridge.open(
              Path.of(arguments[0]), options, new Environment(disk, SharedThreads::everySecond)));
      isBroken.set(true);
      store.get().put(key(0), key(0));
      System.out.println("closed " + closed.await(60, TimeUnit.SECONDS) + " " + logger.getName());
    }
  }

  @Test
  void aStoresOwnThreadsMayCloseIt() throws Exception {
    try (ChildJvm child = ChildJvm.start(ClosingHandler.class, folder)) {
      assertThat(child.finish()).containsExactly("closed true io.bloomery");
    }
  }

  /** Only compiled code forgets an object in the middle of a call on it. */
  @Test
  void aSnapshotThatIsBeingClosedIsNotTakenForALeak() throws Exception {
    List<String> compiled =
        List.of(
            "-Xcomp",
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=compileonly,io.bloomery.Snapshot::close",
            "-XX:CompileCommand=compileonly,*SlowClose::*");
    try (ChildJvm child = ChildJvm.withFlags(compiled, SlowClose.class, folder)) {
      assertThat(child.finish()).containsExactly("collected false");
    }
  }

  /** Prints whether a snapshot can be collected while its close waits for another thread. */
  static final class SlowClose {
    private SlowClose() {}

    public static void main(String[] arguments) throws InterruptedException {
      Path folder = Path.of(arguments[0]);
      CompletableFuture<Void> inClock = new CompletableFuture<>();
      CompletableFuture<Void> release = new CompletableFuture<>();
      Options options =
          Fixtures.manual()
              .clock(
                  () -> {
                    if (Thread.currentThread().getName().equals("slow")) {
                      inClock.complete(null);
                      release.join();
                    }
                    return Instant.now();
                  })
              .build();
      try (Store store =
          StoreBridge.open(
              folder, options, new Environment(new UnsyncedDisk(), new ManualTicker()))) {

        AtomicReference<Snapshot> snapshot = new AtomicReference<>(store.snapshot());
        WeakReference<Object> handle = new WeakReference<>(snapshot.get());
        Thread slow = new Thread(() -> store.snapshot().close(), "slow");
        slow.start();
        inClock.join();
        Thread closer = new Thread(() -> snapshot.getAndSet(null).close());
        closer.start();
        while (closer.getState() != Thread.State.BLOCKED) {
          Thread.onSpinWait();
        }
        System.gc();
        boolean wasCollected = handle.refersTo(null);
        release.complete(null);
        slow.join();
        closer.join();
        System.out.println("collected " + wasCollected);
      }
    }
  }
}
