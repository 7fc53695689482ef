package io.bloomery.kafka.internal.state;

import io.bloomery.error.StoreException;
import io.bloomery.kafka.internal.compat.KafkaVersion;
import io.bloomery.kafka.internal.keys.Keys;
import io.bloomery.kafka.internal.settings.Settings;
import io.bloomery.kafka.internal.settings.SharedResources;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.state.internals.OffsetCheckpoint;
import org.jspecify.annotations.Nullable;

/**
 * The state of one of Kafka's stores, of any kind. The task's thread writes and any thread may
 * query; they take turns, so that an answer and its position agree. Kafka may open it again after a
 * close. Every failure leaves here as one of Kafka's exceptions.
 */
public final class TaskState {
  /** What exists between an open and its close. */
  private record Opened(
      StateStoreContext context,
      StateFolder folder,
      LocalState state,
      StoreMetrics metrics,
      SharedResources shared) {}

  private final String name;
  private final String format;
  private final boolean hasSegments;
  private volatile @Nullable Opened opened;
  private volatile Position position = Position.emptyPosition();

  /** Files that were written under another {@code format} are never served. */
  public TaskState(String name, String format, boolean hasSegments) {
    this.name = name;
    this.format = format;
    this.hasSegments = hasSegments;
  }

  public String name() {
    return name;
  }

  public boolean isOpen() {
    return opened != null;
  }

  public synchronized void open(StateStoreContext context) {
    Map<String, Object> configs = context.appConfigs();
    Settings settings = Settings.of(configs);
    StateFolder folder = new StateFolder(name, format, context);
    SharedResources shared = settings.acquireShared();
    try {
      LocalState state =
          folder.open(
              shared.addTo(hasSegments ? settings.forSegments() : settings.options()),
              KafkaVersion.hasTransactionalStores(configs));
      position = state.lastCommit().position().copy();
      opened =
          new Opened(
              context, folder, state, new StoreMetrics(name, context, state.store()), shared);
    } catch (IOException | StoreException e) {
      throw folder.failure(e);
    } finally {
      if (opened == null) {
        shared.release();
      }
    }
  }

  private Opened opened() {
    Opened now = opened;
    if (now == null) {
      throw new InvalidStateStoreException("Store " + name + " is currently closed");
    }
    return now;
  }

  private synchronized <T extends @Nullable Object> T use(Function<LocalState, T> work) {
    Opened now = opened();
    try {
      return work.apply(now.state);
    } catch (StoreException | IllegalArgumentException e) {
      throw now.folder.failure(e);
    }
  }

  private void run(Consumer<LocalState> work) {
    use(
        state -> {
          work.accept(state);
          return state;
        });
  }

  public <T extends @Nullable Object> T read(IsolationLevel level, Function<Rows, T> read) {
    return use(state -> read.apply(state.rows(level)));
  }

  public long estimatedKeys() {
    return use(state -> state.store().stats().estimatedKeys());
  }

  /** Runs a processor's writes, and moves the position to the record that it is processing. */
  public synchronized void write(Consumer<LocalState> writes) {
    run(writes);
    RecordMetadata input = opened().context.recordMetadata().orElse(null);
    if (input != null && input.topic() != null) {
      position.withComponent(input.topic(), input.partition(), input.offset());
    }
  }

  /** Runs the writes of changelog records. */
  public void restore(Consumer<LocalState> writes) {
    run(state -> state.restore(() -> writes.accept(state)));
  }

  /**
   * If this store replaces one of Kafka's that has no changelog, empties it and runs {@code copy}.
   * Kafka's files stay in place until the copy is durable, so one that is cut short starts again.
   */
  public synchronized void takeOverFromKafkas(Runnable copy) {
    StateFolder folder = opened().folder;
    if (folder.hasKafkasSegments()) {
      if (!folder.hasChangelog()) {
        restore(state -> state.drop(Keys.data()));
        copy.run();
        commit(Map.of());
      }
      try {
        folder.setKafkasAside();
      } catch (IOException e) {
        throw folder.failure(e);
      }
    }
  }

  public void commit(Map<TopicPartition, Long> changelogOffsets) {
    run(state -> state.commit(changelogOffsets, position));
  }

  /**
   * Under exactly-once, Kafka wipes a task if one of its stores has no offset. A new store that
   * replaces Kafka's says instead that it is at the start, so that the task's other stores are
   * kept.
   */
  public synchronized @Nullable Long committedOffset(TopicPartition partition) {
    Opened now = opened();
    if (now.state.isBlank() && now.folder.replacesKafkas()) {
      return OffsetCheckpoint.OFFSET_UNKNOWN;
    }
    return now.state.lastCommit().offsets().get(partition);
  }

  public Position position() {
    return position;
  }

  /** Returns how far the input had been read when the rows that this level sees were written. */
  public synchronized Position position(IsolationLevel level) {
    LocalState state = opened().state;
    return (state.rows(level) instanceof CommittedRows ? state.lastCommit().position() : position)
        .copy();
  }

  public int partition() {
    return opened().context.taskId().partition();
  }

  public synchronized void close() {
    Opened closing = opened;
    opened = null;
    if (closing != null) {
      closing.metrics.remove();
      try {
        closing.folder.close(closing.state);
      } catch (IOException | StoreException e) {
        throw closing.folder.failure(e);
      } finally {
        closing.shared.release();
      }
    }
  }
}
