package io.bloomery.kafka.internal.state;

import io.bloomery.error.StoreException;
import io.bloomery.kafka.internal.keys.StoreKind;
import io.bloomery.kafka.internal.settings.Settings;
import io.bloomery.kafka.internal.settings.SharedResources;
import java.io.IOException;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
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
 * query; they take turns, so that an answer and its position agree. A scan takes a turn only to
 * begin. Kafka may open it again after a close. Every failure leaves here as one of Kafka's
 * exceptions.
 */
public final class TaskState {
  /** What exists between an open and its close. */
  private record Opened(
      StateStoreContext context,
      StateFolder folder,
      LocalState state,
      StoreMetrics metrics,
      SharedResources shared) {}

  private final StoreSpec spec;
  private volatile @Nullable Opened opened;
  private volatile Position position = Position.emptyPosition();

  public TaskState(StoreSpec spec) {
    this.spec = spec;
  }

  public String name() {
    return spec.name();
  }

  public boolean isOpen() {
    return opened != null;
  }

  public synchronized void open(StateStoreContext context) {
    Settings settings = Settings.of(context.appConfigs());
    StateFolder folder = new StateFolder(spec, context);
    SharedResources shared = settings.acquireShared();
    try {
      LocalState state =
          folder.open(
              shared.addTo(
                  spec.kind() == StoreKind.KEY_VALUES
                      ? settings.options()
                      : settings.forSegments()));
      position = state.lastCommit().position().copy();
      opened = new Opened(context, folder, state, new StoreMetrics(name(), context, state), shared);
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
      throw new InvalidStateStoreException("Store " + name() + " is currently closed");
    }
    return now;
  }

  private interface Work<T extends @Nullable Object> {
    T on(Opened now) throws IOException;
  }

  private interface Step {
    void on(Opened now) throws IOException;
  }

  private <T extends @Nullable Object> T use(Work<T> work) {
    Opened now = opened();
    try {
      return work.on(now);
    } catch (IOException | StoreException | IllegalArgumentException e) {
      throw now.equals(opened)
          ? now.folder.failure(e)
          : new InvalidStateStoreException("Store " + name() + " was closed", e);
    }
  }

  private synchronized void run(Step step) {
    use(
        now -> {
          step.on(now);
          return now;
        });
  }

  public synchronized <T extends @Nullable Object> T read(
      IsolationLevel level, Function<Rows, T> read) {
    return use(now -> read.apply(now.state.rows(level)));
  }

  /** Moves a cursor that a read has opened. It has its own view, so the task need not wait. */
  public boolean advance(BooleanSupplier move) {
    try {
      return use(now -> move.getAsBoolean());
    } catch (IllegalStateException closedMeanwhile) {
      throw new InvalidStateStoreException("Store " + name() + " was closed", closedMeanwhile);
    }
  }

  public synchronized long estimatedKeys() {
    return use(now -> now.state.estimatedKeys(now.state.store().stats()));
  }

  private void change(Consumer<LocalState> writes) {
    run(
        now -> {
          now.folder.wayBack().afterCheckpoint(now.state);
          writes.accept(now.state);
        });
  }

  /** Runs a processor's writes, and moves the position to the record that it is processing. */
  public synchronized void write(Consumer<LocalState> writes) {
    change(writes);
    RecordMetadata input = opened().context.recordMetadata().orElse(null);
    if (input != null && input.topic() != null) {
      position.withComponent(input.topic(), input.partition(), input.offset());
    }
  }

  /** Runs the writes of changelog records. */
  public void restore(Consumer<LocalState> writes) {
    change(state -> state.restore(() -> writes.accept(state)));
  }

  /**
   * Takes the place of Kafka's own store of this name. Where its rows have to be copied, {@code
   * copy} writes them and returns their position.
   */
  public void takeOver(Supplier<Position> copy) {
    run(
        now ->
            now.folder.takeOver(
                now.state,
                () -> {
                  now.state.restore(() -> position.merge(copy.get()));
                  now.state.commit(Map.of(), position);
                }));
  }

  public void beforeCheckpoint() {
    run(now -> now.folder.wayBack().beforeCheckpoint());
  }

  public void commit(Map<TopicPartition, Long> changelogOffsets) {
    run(now -> now.state.commit(changelogOffsets, position));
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
