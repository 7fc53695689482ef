package io.bloomery.kafka;

import static io.bloomery.kafka.Answers.show;
import static io.bloomery.kafka.Task.bytes;
import static io.bloomery.kafka.Task.key;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.AbstractList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.query.MultiVersionedKeyQuery;
import org.apache.kafka.streams.query.PositionBound;
import org.apache.kafka.streams.query.QueryConfig;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.VersionedBytesStore;
import org.apache.kafka.streams.state.WindowStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A query from another thread skips rows without the store's lock, so the task never waits for it.
 */
@Timeout(60)
class QueryTest {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final int ROWS = 2000;

  @TempDir Path folder;

  /** Runs a query to its end while the task is in the middle of a write, and so has the lock. */
  private static <T> T whileTheTaskWrites(Task task, Supplier<T> query) {
    AtomicReference<T> answer = new AtomicReference<>();
    task.restoreRecords(
        new AbstractList<>() {
          @Override
          public int size() {
            if (answer.get() == null) {
              answer.set(
                  CompletableFuture.supplyAsync(query).orTimeout(30, TimeUnit.SECONDS).join());
            }
            return 0;
          }

          @Override
          public ConsumerRecord<byte[], byte[]> get(int index) {
            throw new IndexOutOfBoundsException(index);
          }
        });
    return answer.get();
  }

  @Test
  void aFetchOfASparseSpan() {
    Task task = new Task(folder);
    WindowStore<Bytes, byte[]> store =
        task.open(BloomeryStores.windowStore("rows", HOUR, Duration.ofSeconds(1), false));
    for (int row = 0; row < ROWS; row++) {
      store.put(key("m" + row), bytes("other"), 1000);
    }
    store.put(key("a"), bytes("first"), 0);
    store.put(key("z"), bytes("last"), 0);

    try (KeyValueIterator<Windowed<Bytes>, byte[]> rows = store.fetchAll(0, 0)) {
      assertThat(rows.next().value).isEqualTo(bytes("first"));
      assertThat(whileTheTaskWrites(task, rows::next).value).isEqualTo(bytes("last"));
    }
    store.close();
  }

  @Test
  void aRangeOfDeletedKeys() {
    Task task = new Task(folder);
    KeyValueStore<Bytes, byte[]> store = task.open();
    for (int row = 0; row < ROWS; row++) {
      store.delete(key("m" + row));
    }
    store.put(key("z"), bytes("last"));

    KeyValueIterator<Bytes, byte[]> rows = store.all();
    assertThat(whileTheTaskWrites(task, () -> show(rows))).isEqualTo("z=" + show(bytes("last")));
    store.close();
  }

  @Test
  void aLongHistoryIsReadAsItWasWhenAsked() {
    Task task = new Task(folder);
    VersionedBytesStore store =
        (VersionedBytesStore) task.open(BloomeryStores.versionedKeyValueStore("rows", HOUR));
    for (int time = 0; time < ROWS; time++) {
      store.put(key("a"), bytes("old"), 1000L * time);
    }
    Object versions =
        store
            .query(
                MultiVersionedKeyQuery.withKey(key("a"))
                    .toTime(Instant.EPOCH)
                    .withDescendingTimestamps(),
                PositionBound.unbounded(),
                new QueryConfig(false))
            .getResult();
    store.put(key("a"), bytes("new"), 0);

    assertThat(whileTheTaskWrites(task, () -> show(versions)))
        .isEqualTo("[" + show(bytes("old")) + "@0-Optional[1000]]");
    assertThat(task.metric("open-cursors")).isZero();
    store.close();
  }
}
