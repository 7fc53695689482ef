package io.bloomery.api;

import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.rig.Warnings;
import io.bloomery.stats.Stats;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What someone who runs a store can see of it. */
@Timeout(60)
class OperatorTest {
  @TempDir Path folder;
  private final ManualClock clock = new ManualClock();
  private final ManualTicker ticker = new ManualTicker();

  private Store open() {
    Options options = Options.builder().clock(clock).executor(Runnable::run).build();
    return StoreBridge.open(folder, options, new Environment(new UnsyncedDisk(), ticker));
  }

  private long folderBytes() {
    return Fixtures.files(folder, "").stream()
        .filter(file -> !file.endsWith("LOCK"))
        .mapToLong(file -> file.toFile().length())
        .sum();
  }

  @Test
  void theMapHasEveryFigureThatIsANumberUnderItsOwnName() throws ReflectiveOperationException {
    try (Store store = open()) {
      fill(store, 0, 100, 1);
      store.compact();
      fill(store, 0, 3, 1);
      IntStream.range(0, 200).forEach(i -> store.get(key(i)));
      Stats stats = store.stats();
      for (Method figure : Stats.class.getMethods()) {
        if (figure.getReturnType() == long.class && figure.getParameterCount() == 0) {
          assertThat(stats.asMap()).containsEntry(figure.getName(), (Long) figure.invoke(stats));
        }
      }
      assertThat(stats.asMap())
          .containsEntry("gets", 200L)
          .containsEntry("writeFailure", 0L)
          .containsEntry("damagedTables", 0L);
      assertThat(store.stats().minus(stats).asMap())
          .containsEntry("gets", 0L)
          .containsEntry("tables", 1L);
    }
  }

  @Test
  void diskBytesCountsTheTablesThatACursorKeeps() {
    try (Store store = open()) {
      fill(store, 0, 1000, 1);
      assertThat(store.stats().diskBytes()).isEqualTo(folderBytes());
      store.flush();
      Cursor cursor = store.scan(KeyRange.all());
      store.compact();
      assertThat(store.stats().openCursors()).isOne();
      assertThat(store.stats().diskBytes())
          .isEqualTo(folderBytes())
          .isGreaterThan(2 * store.stats().tableBytes());
      cursor.close();
      assertThat(store.stats().openCursors()).isZero();
      assertThat(store.stats().diskBytes()).isEqualTo(folderBytes());
    }
  }

  @Test
  void anUnreachableCursorOrSnapshotIsReleasedWithAWarningAndNoOtherIs() {
    try (Warnings warnings = new Warnings();
        Store store = open();
        Snapshot kept = store.snapshot();
        Cursor keptCursor = kept.scan(KeyRange.all())) {
      fill(store, 0, 1000, 1);
      store.flush();
      leakFrom(store);
      IntStream.range(0, 1000).forEach(i -> store.delete(key(i)));
      store.compact();
      while (store.stats().openCursors() + store.stats().openSnapshots() > 2) {
        System.gc();
        ticker.tick();
      }

      assertThat(warnings.texts()).hasSize(2).allMatch(text -> text.contains("never closed"));
      assertThat(store.stats().asMap())
          .containsEntry("openCursors", 1L)
          .containsEntry("openSnapshots", 1L);
      assertThat(keptCursor.next()).isFalse();
      assertThat(store.stats().diskBytes()).isEqualTo(folderBytes());
    }
  }

  private static void leakFrom(Store store) {
    assertThat(store.snapshot().contains(key(0))).isTrue();
    assertThat(store.scan(KeyRange.all()).next()).isTrue();
  }

  @Test
  void anOpenIsLoggedWithItsOptionsAndSoIsAClose() {
    try (Warnings log = new Warnings(Level.FINE)) {
      open().close();
      assertThat(log.texts())
          .anyMatch(
              text ->
                  text.startsWith("opened the store in " + folder)
                      && text.contains("memtableBytes=16777216"))
          .anyMatch(text -> text.startsWith("closed the store in " + folder));
    }
  }

  @Test
  void optionsPrintEverySetting() {
    String text =
        Options.builder().filter(FilterPolicy.ribbon(7)).prefixLength(3).build().toString();
    assertThat(text).contains("filter=ribbon(7.0)", "prefixLength=3", "compression=stored");
    for (Method setting : Options.Builder.class.getMethods()) {
      if (setting.getReturnType() == Options.Builder.class) {
        assertThat(text).contains(setting.getName() + "=");
      }
    }
  }

  @Test
  void rangesAreEqualWhenTheyScanAlike() {
    byte[] a = {1};
    byte[] b = {2};
    assertThat(KeyRange.between(a, b))
        .isEqualTo(KeyRange.between(a.clone(), b.clone()).reversed().reversed())
        .hasSameHashCodeAs(KeyRange.between(a.clone(), b.clone()))
        .isEqualTo(KeyRange.prefix(a))
        .isNotIn(KeyRange.between(a, b).reversed(), KeyRange.from(a), KeyRange.between(b, b));
    assertThat(KeyRange.from(new byte[0])).isEqualTo(KeyRange.all());
  }
}
