package io.bloomery.api;

import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EventsTest {
  @TempDir Path folder;
  @TempDir Path dumps;
  private final Recording recording = new Recording();

  @AfterEach
  void closeRecording() {
    recording.close();
  }

  /** Ends the recording, and returns this store's events of one kind, in the order of their end. */
  private List<RecordedEvent> recorded(String kind) throws IOException {
    Path file = dumps.resolve("events.jfr");
    if (!file.toFile().exists()) {
      recording.stop();
      recording.dump(file);
    }
    return RecordingFile.readAllEvents(file).stream()
        .filter(event -> event.getEventType().getName().equals("io.bloomery." + kind))
        .filter(event -> event.getString("folder").equals(folder.toString()))
        .sorted(Comparator.comparing(RecordedEvent::getEndTime))
        .toList();
  }

  private static String namesOf(Stats stats) {
    return stats.tableStats().stream().map(TableStats::fileName).collect(Collectors.joining(" "));
  }

  private static long sum(List<RecordedEvent> events, String field) {
    return events.stream().mapToLong(event -> event.getLong(field)).sum();
  }

  @Test
  void flushesAndMergesNameTheirTablesAndAgreeWithTheCounters() throws IOException {
    // Java 17 may lose a text that an earlier recording had too. A checkpoint numbers its tables
    // from a hash, so no other test has these names.
    try (Store source = RealFiles.openUnsynced(dumps.resolve("source"), Fixtures.manual())) {
      fill(source, 0, 100, 1);
      source.checkpoint(folder);
    }
    try (Store store = RealFiles.openUnsynced(folder, Fixtures.manual())) {
      recording.start();
      Stats before = store.stats();
      fill(store, 0, 100, 2);
      store.flush();
      Stats flushed = store.stats().minus(before);
      store.compact();
      Stats merged = store.stats();
      store.setFilterPolicy(FilterPolicy.ribbon(10));
      store.rebuildFilters();
      Stats rebuilt = store.stats();
      store.deleteRange(KeyRange.all());
      store.compact();

      List<RecordedEvent> flushes = recorded("Flush");
      assertThat(flushes).hasSize(2);
      RecordedEvent flush = flushes.get(0);
      assertThat(flush.getString("outputTables")).isEqualTo(flushed.tableStats().get(0).fileName());
      assertThat(flush.getLong("bytesWritten")).isEqualTo(flushed.flushBytesWritten());
      assertThat(flush.getLong("memtableBytes")).isGreaterThan(50 * 100);
      assertThat(flush.getDuration()).isPositive();
      assertThat(flush.getEventType().getCategoryNames()).containsExactly("Bloomery");

      List<RecordedEvent> merges = recorded("Merge");
      assertMerge(merges.get(0), "request", flushed, namesOf(merged), merged.tableBytes());
      assertMerge(merges.get(1), "new filters", merged, namesOf(rebuilt), rebuilt.tableBytes());
      assertMerge(merges.get(2), "covered", rebuilt, "", 0);
      assertThat(merges).hasSize(1 + (int) store.stats().compactions());
    }
  }

  private static void assertMerge(
      RecordedEvent merge, String reason, Stats before, String outputs, long bytesWritten) {
    assertThat(merge.getString("reason")).isEqualTo(reason);
    assertThat(merge.getString("inputTables")).isEqualTo(namesOf(before));
    assertThat(merge.getLong("inputBytes")).isEqualTo(before.tableBytes());
    assertThat(merge.getString("outputTables")).isEqualTo(outputs);
    assertThat(merge.getLong("bytesWritten")).isEqualTo(bytesWritten);
    assertThat(merge.getDuration()).isPositive();
  }

  @Test
  void aWriterThatMustFlushIsStopped() throws IOException {
    recording.start();
    Store store = RealFiles.openUnsynced(folder, RealFiles.churning().executor(job -> {}));
    try (store) {
      fill(store, 0, 1000, 1);
    }
    List<RecordedEvent> stalls = recorded("Stall");
    assertThat(stalls)
        .isNotEmpty()
        .allMatch(
            stall -> stall.getString("reason").equals("flush") && stall.getBoolean("stopped"));
    assertThat(sum(stalls, "stalls")).isEqualTo(store.stats().stalls());
  }

  @Test
  void manyShortDelaysAreFewEventsThatAddUpToTheCounters() throws IOException {
    CompletableFuture<Void> flushing = new CompletableFuture<>();
    CompletableFuture<Void> release = new CompletableFuture<>();
    UnsyncedDisk disk =
        UnsyncedDisk.onSync(
            path -> {
              if (path.toString().endsWith(".sst")) {
                flushing.complete(null);
                release.join();
              }
            });
    ManualTicker ticker = new ManualTicker();
    Options options = Options.builder().memtableBytes(1 << 20).build();
    recording.start();
    Stats stats;
    try (Store store = StoreBridge.open(folder, options, new Environment(disk, ticker))) {
      try {
        store.put(key(0), new byte[1 << 20]);
        store.put(key(1), new byte[900 << 10]);
        flushing.join();
        for (int row = 2; store.stats().stalls() < 100; row++) {
          store.put(key(row), new byte[100]);
        }
        stats = store.stats();
        ticker.tick();
        recording.stop();
        recording.dump(dumps.resolve("events.jfr"));
      } finally {
        release.complete(null);
      }
    }
    List<RecordedEvent> stalls = recorded("Stall");
    assertThat(stalls)
        .allMatch(
            stall -> stall.getString("reason").equals("flush") && !stall.getBoolean("stopped"));
    assertThat(sum(stalls, "stalls")).isEqualTo(stats.stalls());
    assertThat(sum(stalls, "timeStalled")).isEqualTo(stats.stallNanos());
    assertThat(stalls)
        .filteredOn(stall -> stall.getLong("stalls") > 1)
        .singleElement()
        .matches(
            all -> all.getDuration().compareTo(all.getDuration("timeStalled").dividedBy(2)) > 0);
    assertThat(stalls)
        .as("the first stall, and the sum")
        .filteredOn(stall -> stall.getDuration("timeStalled").compareTo(Duration.ofMillis(20)) < 0)
        .hasSizeLessThanOrEqualTo(2);
  }
}
