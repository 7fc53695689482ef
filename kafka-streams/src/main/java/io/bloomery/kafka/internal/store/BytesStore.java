package io.bloomery.kafka.internal.store;

import static java.util.Objects.requireNonNull;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import io.bloomery.kafka.internal.state.LocalState;
import io.bloomery.kafka.internal.state.Rows;
import io.bloomery.kafka.internal.state.TaskState;
import io.bloomery.kafka.internal.state.Warnings;
import java.util.Collection;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.RecordBatchingStateRestoreCallback;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.query.PositionBound;
import org.apache.kafka.streams.query.Query;
import org.apache.kafka.streams.query.QueryConfig;
import org.apache.kafka.streams.query.QueryResult;
import org.jspecify.annotations.Nullable;

/**
 * What Kafka asks of a store of any kind. An instance reads at one isolation level, and its views
 * at other levels share its state.
 */
abstract class BytesStore implements StateStore {
  final TaskState state;
  final IsolationLevel level;

  BytesStore(TaskState state, IsolationLevel level) {
    this.state = state;
    this.level = requireNonNull(level, "isolationLevel cannot be null");
  }

  /** Returns the view of this store at another level. */
  abstract BytesStore at(IsolationLevel other);

  /** Gets ready once the state is open. */
  void start(StateStoreContext context) {}

  /**
   * Puts the rows of Kafka's own store of this name, and returns their position.
   *
   * @throws UnsupportedOperationException if that kind of store cannot list its rows
   */
  abstract Position copyKafkas(StateStoreContext context);

  abstract void restore(LocalState local, Collection<ConsumerRecord<byte[], byte[]>> records);

  /** Returns what answers {@code query}, or null if this kind of store does not know it. */
  abstract @Nullable Supplier<@Nullable Object> answerTo(Query<?> query);

  @Override
  public final void init(StateStoreContext context, StateStore root) {
    synchronized (state) {
      state.open(context);
      try {
        start(context);
        state.takeOver(() -> copyKafkas(context));
      } catch (RuntimeException | LinkageError e) {
        state.close();
        throw e;
      }
    }
    // Only this callback is told the records' timestamps.
    context.register(
        root,
        (RecordBatchingStateRestoreCallback)
            records -> state.restore(local -> restore(local, records)),
        state::beforeCheckpoint);
  }

  final <T extends @Nullable Object> T read(Function<Rows, T> read) {
    return state.read(level, read);
  }

  /** Kafka wants no rows for such a range, and a warning. */
  final boolean areCrossed(@Nullable Bytes from, @Nullable Bytes to) {
    boolean areCrossed = from != null && to != null && from.compareTo(to) > 0;
    if (areCrossed) {
      Warnings.log(
          "Store "
              + name()
              + " returns no rows for a range whose first key is after its last. Keys"
              + " are compared as serialized bytes, so negative numbers come after positive ones.");
    }
    return areCrossed;
  }

  @Override
  public final <R> QueryResult<R> query(Query<R> query, PositionBound bound, QueryConfig config) {
    IsolationLevel asked = KafkaVersion.isolationOf(config);
    synchronized (state) {
      return new Queries(this, state.position(asked), state.partition())
          .answer(query, at(asked).answerTo(query), bound, config);
    }
  }

  @Override
  public final void commit(Map<TopicPartition, Long> changelogOffsets) {
    state.commit(changelogOffsets);
  }

  /** Kafka 4.2 and older commit in this way, and then write down the offsets themselves. */
  @Override
  @SuppressWarnings("deprecation")
  public final void flush() {
    if (!KafkaVersion.storesKeepOffsets()) {
      state.commit(Map.of());
    }
  }

  @Override
  public final @Nullable Long committedOffset(TopicPartition partition) {
    return state.committedOffset(partition);
  }

  @Override
  @SuppressWarnings("deprecation") // Kafka 4.4 still asks.
  public final boolean managesOffsets() {
    return true;
  }

  @Override
  public final Position getPosition() {
    return state.position();
  }

  @Override
  public final String name() {
    return state.name();
  }

  @Override
  public final boolean persistent() {
    return true;
  }

  @Override
  public final boolean isOpen() {
    return state.isOpen();
  }

  @Override
  public final void close() {
    state.close();
  }
}
