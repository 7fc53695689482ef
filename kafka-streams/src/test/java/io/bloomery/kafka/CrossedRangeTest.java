package io.bloomery.kafka;

import static io.bloomery.kafka.Answers.show;
import static io.bloomery.kafka.Task.bytes;
import static io.bloomery.kafka.Task.key;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.internals.SessionWindow;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.WindowStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrossedRangeTest {
  @TempDir Path folder;

  @Test
  void aRangeWithCrossedBoundsIsEmptyWithAWarning() {
    Task task = new Task(folder);
    Duration day = Duration.ofDays(1);
    KeyValueStore<Bytes, byte[]> rows = task.open();
    WindowStore<Bytes, byte[]> windows =
        task.open(BloomeryStores.windowStore("windows", day, day, false));
    SessionStore<Bytes, byte[]> sessions = task.open(BloomeryStores.sessionStore("sessions", day));
    rows.put(key("b"), bytes("1"));
    windows.put(key("b"), bytes("1"), 0);
    sessions.put(new Windowed<>(key("b"), new SessionWindow(0, 0)), bytes("1"));
    List<BiFunction<Bytes, Bytes, KeyValueIterator<?, byte[]>>> ranges =
        List.of(
            rows::range,
            rows::reverseRange,
            (from, to) -> windows.fetch(from, to, 0, 1),
            (from, to) -> windows.backwardFetch(from, to, 0, 1),
            sessions::fetch,
            sessions::backwardFetch);
    for (BiFunction<Bytes, Bytes, KeyValueIterator<?, byte[]>> range : ranges) {
      List<String> warnings =
          Logs.warningsOf(
              () -> {
                assertThat(show(range.apply(key("a"), key("c")))).endsWith("=31");
                assertThat(show(range.apply(key("c"), key("a")))).isEmpty();
              });
      assertThat(warnings).singleElement().asString().contains("first key is after its last");
    }
    Stream.<StateStore>of(rows, windows, sessions).forEach(StateStore::close);
  }
}
