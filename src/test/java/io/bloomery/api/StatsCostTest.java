package io.bloomery.api;

import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.engine.ToolDoor;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.stats.Stats;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Repeated calls of {@code stats()} share their work, and each is still true of its moment. */
class StatsCostTest {
  private static final int ROWS_PER_TABLE = 40;
  private static final int GAUGES = 45;

  @TempDir Path folder;
  private final ManualTicker ticker = new ManualTicker();
  private final ManualClock clock = new ManualClock();

  /** Returns a store at rest, whose executor never runs the work that falls due. */
  private Store withAbout(int tables) {
    Options options =
        Options.builder()
            .memtableBytes(8 << 20)
            .tableBytes(4 << 10)
            .clock(clock)
            .executor(job -> {})
            .build();
    Store store =
        StoreBridge.open(
            folder.resolve("" + tables), options, new Environment(new UnsyncedDisk(), ticker));
    fill(store, 0, tables * ROWS_PER_TABLE, 1);
    store.compact();
    assertThat(store.stats().tables()).isBetween(tables * 2L / 3, tables * 2L);
    assertThat(store.stats().backgroundWorkPending()).isFalse();
    return store;
  }

  private static long bytesPerCall(Store store, Runnable between) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long bytes = 0;
    for (int gauge = -GAUGES; gauge < GAUGES; gauge++) {
      between.run();
      long before = threads.getCurrentThreadAllocatedBytes();
      store.stats();
      bytes += gauge < 0 ? 0 : threads.getCurrentThreadAllocatedBytes() - before;
    }
    return bytes / GAUGES;
  }

  @Test
  void aScrapeAllocatesNextToNothingForEachTable() {
    try (Store few = withAbout(30);
        Store many = withAbout(600);
        Cursor open = many.scan(KeyRange.all())) {
      assertThat(open.next()).isTrue();
      for (Store store : List.of(few, many)) {
        store.deleteRange(KeyRange.between(key(3), key(5)));
      }
      long idle = bytesPerCall(few, () -> {});
      assertThat(idle).isLessThan(20_000);
      assertThat(bytesPerCall(many, () -> {})).isLessThan(idle + 2000);

      Runnable traffic = () -> many.put(key(7), many.get(key(100)));
      assertThat(bytesPerCall(many, traffic)).isLessThan(idle + 2000 + 8 * many.stats().tables());
    }
  }

  @Test
  void eachPictureIsOfItsOwnMomentAndKeepsNoTable() {
    try (Store store = withAbout(30)) {
      Stats first = store.stats();
      store.get(key(0));
      Stats read = store.stats();
      store.deleteRange(KeyRange.from(key(600)));
      Stats halved = store.stats();

      assertThat(first.tableStats().get(0).observedChecks()).isZero();
      assertThat(read.tableStats().get(0).observedChecks()).isOne();
      assertThat(read.estimatedKeys()).isEqualTo(1200);
      assertThat(halved.estimatedKeys()).isBetween(500L, 700L);

      List<WeakReference<?>> replaced =
          List.of(
              new WeakReference<>(ToolDoor.viewOf(store).active()),
              new WeakReference<>(ToolDoor.viewOf(store).tree().tables().get(25)));
      store.compact();
      System.gc();
      assertThat(replaced).allMatch(reference -> reference.refersTo(null));
      assertThat(halved.tableStats()).hasSameSizeAs(first.tableStats());
    }
  }

  @Test
  void workThatWritesOrASnapshotsCloseBringShowsAtOnce() {
    try (Store store = withAbout(30)) {
      for (int row = 0; row < 1000; row++) {
        store.delete(key(row));
      }
      assertThat(store.stats().backgroundWorkPending()).isTrue();
    }
    try (Store store = withAbout(31)) {
      store.deleteRange(KeyRange.all());
      assertThat(store.stats().backgroundWorkPending()).isTrue();
    }
    try (Store store = withAbout(32)) {
      Snapshot snapshot = store.snapshot();
      store.deleteRange(KeyRange.all());
      assertThat(store.stats().backgroundWorkPending()).isFalse();
      snapshot.close();
      assertThat(store.stats().backgroundWorkPending()).isTrue();
    }
  }

  @Test
  void workThatTheClockBringsShowsAtTheNextTick() {
    try (Store store = withAbout(30)) {
      for (int row = 0; row < 1200; row++) {
        store.put(key(row), store.get(key(row)), Duration.ofDays(1));
      }
      store.compact();
      assertThat(store.stats().backgroundWorkPending()).isFalse();
      clock.advance(Duration.ofDays(2));
      ticker.tick();
      assertThat(store.stats().backgroundWorkPending()).isTrue();
    }
  }
}
