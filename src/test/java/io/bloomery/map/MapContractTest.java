package io.bloomery.map;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.testing.ConcurrentNavigableMapTestSuiteBuilder;
import com.google.common.collect.testing.TestStringSortedMapGenerator;
import com.google.common.collect.testing.features.CollectionFeature;
import com.google.common.collect.testing.features.CollectionSize;
import com.google.common.collect.testing.features.Feature;
import com.google.common.collect.testing.features.MapFeature;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.Transaction;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.RealFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.Stream;
import junit.framework.TestCase;
import junit.framework.TestSuite;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs guava-testlib's suite for a {@code ConcurrentNavigableMap}, with all its views. */
class MapContractTest {
  /** A live map gets the whole suite. The others differ in little, and get a part of it. */
  private static final int SAMPLE = Fixtures.LONG ? 1 : 7;

  @TempDir Path folder;
  private Store store;
  private final List<AutoCloseable> handles = new ArrayList<>();
  private int maps;

  @BeforeEach
  void open() {
    store = RealFiles.openUnsynced(folder, RealFiles.options().memtableBytes(256 << 10));
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void aMapKeepsTheContract() throws Exception {
    int tests =
        run(
            1,
            entries -> filled(newMap(), entries),
            MapFeature.GENERAL_PURPOSE,
            CollectionFeature.SUPPORTS_ITERATOR_REMOVE);
    assertThat(tests).isGreaterThan(30_000);
    assertThat(store.stats().flushes()).isPositive();
  }

  @Test
  void soDoesOneInATransaction() throws Exception {
    int tests =
        run(
            SAMPLE,
            entries -> {
              // Some rows are the store's, and some the transaction's own.
              int half = entries.size() / 2;
              StoreMap<String, String> map = filled(newMap(), entries.subList(0, half));
              Transaction transaction = store.begin();
              handles.add(transaction);
              return filled(map.in(transaction), entries.subList(half, entries.size()));
            },
            MapFeature.GENERAL_PURPOSE,
            CollectionFeature.SUPPORTS_ITERATOR_REMOVE);
    assertThat(tests).isGreaterThan(3000);
  }

  @Test
  void oneInASnapshotKeepsThatOfAMapThatCannotBeChanged() throws Exception {
    int tests =
        run(
            SAMPLE,
            entries -> {
              StoreMap<String, String> map = filled(newMap(), entries);
              Snapshot snapshot = store.snapshot();
              handles.add(snapshot);
              entries.forEach(entry -> map.set(entry.getKey(), "later"));
              return map.in(snapshot);
            });
    assertThat(tests).isGreaterThan(3000);
  }

  private StoreMap<String, String> newMap() {
    return StoreMap.of(store, "map" + maps++, Codec.STRING, Codec.STRING);
  }

  private static StoreMap<String, String> filled(
      StoreMap<String, String> map, List<Map.Entry<String, String>> entries) {
    entries.forEach(entry -> map.set(entry.getKey(), entry.getValue()));
    return map;
  }

  /** Runs every {@code step}th test of the suite, and returns how many that was. */
  private int run(
      int step,
      Function<List<Map.Entry<String, String>>, SortedMap<String, String>> create,
      Feature<?>... features)
      throws Exception {
    TestSuite suite =
        ConcurrentNavigableMapTestSuiteBuilder.using(
                new TestStringSortedMapGenerator() {
                  @Override
                  protected SortedMap<String, String> create(Map.Entry<String, String>[] entries) {
                    return create.apply(List.of(entries));
                  }
                })
            .named("StoreMap")
            .withFeatures(CollectionSize.ANY, CollectionFeature.KNOWN_ORDER)
            .withFeatures(features)
            .createTestSuite();
    List<TestCase> cases = casesOf(suite).toList();
    int count = 0;
    for (int i = 0; i < cases.size(); i += step, count++) {
      try {
        cases.get(i).runBare();
      } catch (Throwable e) {
        throw new AssertionError(cases.get(i).getName(), e);
      }
      for (AutoCloseable handle : handles) {
        handle.close();
      }
      handles.clear();
    }
    assertThat(store.stats().openCursors() + store.stats().openSnapshots()).isZero();
    return count;
  }

  private static Stream<TestCase> casesOf(junit.framework.Test test) {
    return test instanceof TestSuite suite
        ? Collections.list(suite.tests()).stream().flatMap(MapContractTest::casesOf)
        : Stream.of((TestCase) test);
  }
}
