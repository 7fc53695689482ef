package io.bloomery.api;

import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.ChildJvm;
import io.bloomery.rig.RealFiles;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What range deletions cost in heap and in work, when they or their snapshots are many. */
class ManyRangeDeletionsTest {
  private static final int COUNT = 2000;

  /** The bytes for each deletion that {@link HeapProbe} has found. */
  private static final Map<String, Long> HEAP = new HashMap<>();

  @TempDir Path folder;

  private enum Shape {
    APART(i -> span(3 * i, 3 * i + 2, i)),
    OVERLAPPING(i -> span(3 * i, 3 * (i + COUNT), i)),
    NESTED(i -> span(3 * i, 3 * (2 * COUNT - i), i)),
    LONG_KEYS(i -> new RangeTombstone(longKey(3 * i), longKey(3 * i + 2), i + 1));

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private final IntFunction<RangeTombstone> deletion;

    Shape(IntFunction<RangeTombstone> deletion) {
      this.deletion = deletion;
    }

    private static RangeTombstone span(int start, int end, int index) {
      return new RangeTombstone(key(start), key(end), index + 1);
    }

    private static byte[] longKey(int number) {
      return Bytes.concat(new byte[1000], key(number));
    }

    void delete(Store store, int index) {
      RangeTombstone span = deletion.apply(index);
      store.deleteRange(KeyRange.between(span.start(), span.end()));
    }

    /** As a table has them when a snapshot follows each. */
    RangeDeletions inLayers() {
      return RangeDeletions.of(
          IntStream.range(0, COUNT).mapToObj(deletion).toList(), each -> (int) each.sequence());
    }
  }

  /** Runs in a JVM of its own, where a collection leaves only what is reachable. */
  static final class HeapProbe {
    private HeapProbe() {}

    public static void main(String[] arguments) {
      // The first round loads the classes, and the second replaces its figures.
      measure(Path.of(arguments[0], "warm-up"), Shape.NESTED);
      for (Shape shape : Shape.values()) {
        measure(Path.of(arguments[0], shape.name()), shape);
      }
    }

    private static void measure(Path path, Shape shape) {
      measureStore(path, shape);
      long before = usedHeap();
      // Several, so that the few kilobytes which the JVM frees or takes meanwhile do not count.
      List<RangeDeletions> copies = IntStream.range(0, 16).mapToObj(i -> shape.inLayers()).toList();
      print("layers", shape, (usedHeap() - before) / copies.size());
      print("layers counted", shape, copies.get(0).memoryBytes());
    }

    private static void measureStore(Path path, Shape shape) {
      try (Store store = RealFiles.openUnsynced(path, manual())) {
        Snapshot keepsTheDeletions = store.snapshot();
        long before = usedHeap();
        IntStream.range(0, COUNT).forEach(i -> shape.delete(store, i));
        print("memtable", shape, usedHeap() - before);
        print("memtable counted", shape, store.stats().memtableBytes());
        store.flush();
        print("table", shape, usedHeap() - before);
        print("table counted", shape, store.stats().rangeDeletionBytes());
        keepsTheDeletions.close();
      }
    }

    private static void print(String what, Shape shape, long bytes) {
      System.out.println(what + " " + shape + "=" + bytes / COUNT);
    }

    private static long usedHeap() {
      System.gc();
      return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
  }

  @BeforeAll
  static void measureHeap(@TempDir Path stores) throws IOException, InterruptedException {
    List<String> exact = List.of("-Xmx128m", "-XX:-UseTLAB", "-XX:MarkSweepDeadRatio=0");
    try (ChildJvm child = ChildJvm.withFlags(exact, HeapProbe.class, stores)) {
      for (String line : child.finish()) {
        int equals = line.indexOf('=');
        HEAP.put(line.substring(0, equals), Long.parseLong(line.substring(equals + 1)));
      }
    }
  }

  @Test
  void aTableKeepsAFewDozenBytesForEachAndLittleOfWhatTheirKeysShare() {
    assertThat(HEAP.get("table APART")).isLessThan(45);
    assertThat(HEAP.get("table LONG_KEYS")).isLessThan(250);
  }

  @Test
  void aLayerForEachSnapshotTakesLittleMoreHoweverTheyOverlap() {
    for (Shape shape : List.of(Shape.APART, Shape.OVERLAPPING, Shape.NESTED)) {
      assertThat(HEAP.get("layers " + shape)).as("%s", shape).isLessThan(80);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTableCountsTheHeapThatTheyTake(Shape shape) {
    assertThat(HEAP.get("layers counted " + shape))
        .isCloseTo(HEAP.get("layers " + shape), withinPercentage(5));
    // The measured heap also has the rest of the table.
    assertThat(HEAP.get("table counted " + shape))
        .isCloseTo(HEAP.get("table " + shape), within(8L));
  }

  @ParameterizedTest
  @EnumSource
  void aMemtableCountsTheHeapThatTheyTake(Shape shape) {
    assertThat(HEAP.get("memtable counted " + shape))
        .isCloseTo(HEAP.get("memtable " + shape), withinPercentage(10));
  }

  @Test
  void aKeyThatNoneCoversAllocatesNothingAndOneThatIsCoveredCopiesNoBound() {
    RangeDeletions deletions = Shape.LONG_KEYS.inLayers();
    byte[] between = Shape.longKey(3002);
    byte[] covered = Shape.longKey(3001);
    assertThat(deletions.covering(between, Entry.NEWEST)).isNull();
    assertThat(deletions.covering(covered, Entry.NEWEST)).isNotNull();
    assertThat(allocatedForEachSearch(deletions, between)).isZero();
    assertThat(allocatedForEachSearch(deletions, covered)).isLessThan(64);
  }

  private static long allocatedForEachSearch(RangeDeletions deletions, byte[] key) {
    long before = allocatedBytes();
    for (int i = 0; i < 10_000; i++) {
      deletions.covering(key, Entry.NEWEST);
    }
    return (allocatedBytes() - before) / 10_000;
  }

  @ParameterizedTest
  @EnumSource(names = {"APART", "OVERLAPPING", "NESTED"})
  void eachOfManySnapshotsSeesItsOwnRowsInARunOfManyTables(Shape shape) {
    try (Store store = RealFiles.openUnsynced(folder, manual().tableBytes(16 << 10))) {
      fill(store, 0, 6 * COUNT, 10);
      List<Snapshot> snapshots = new ArrayList<>(List.of(store.snapshot()));
      List<List<String>> rows = new ArrayList<>(List.of(keysOf(store, KeyRange.all())));
      for (int i = 0; i < COUNT; i += 50) {
        shape.delete(store, i);
        store.put(key(3 * i + 1), key(i));
        snapshots.add(store.snapshot());
        rows.add(keysOf(store, KeyRange.all()));
      }
      store.compact();
      assertThat(store.stats().tables()).isGreaterThan(3);
      assertThat(snapshots.stream().map(each -> keysOf(each, KeyRange.all()))).isEqualTo(rows);
      snapshots.forEach(Snapshot::close);
    }
  }

  private static long allocatedBytes() {
    return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean())
        .getCurrentThreadAllocatedBytes();
  }
}
