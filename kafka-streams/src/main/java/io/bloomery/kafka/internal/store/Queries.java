package io.bloomery.kafka.internal.store;

import java.util.function.Supplier;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.query.FailureReason;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.query.PositionBound;
import org.apache.kafka.streams.query.Query;
import org.apache.kafka.streams.query.QueryConfig;
import org.apache.kafka.streams.query.QueryResult;
import org.jspecify.annotations.Nullable;

/** Answers Kafka's interactive queries, from a store that has read its input up to a position. */
record Queries(StateStore store, Position position, int partition) {
  <R> QueryResult<R> answer(
      Query<R> query,
      @Nullable Supplier<@Nullable Object> answer,
      PositionBound bound,
      QueryConfig config) {
    long start = System.nanoTime();
    QueryResult<R> result;
    if (answer == null) {
      result = QueryResult.forUnknownQueryType(query, store);
    } else if (!hasReached(bound.position())) {
      result = QueryResult.notUpToBound(position, bound, partition);
    } else {
      result = run(answer);
    }
    if (config.isCollectExecutionInfo()) {
      result.addExecutionInfo("Handled by Bloomery in " + (System.nanoTime() - start) + "ns");
    }
    result.setPosition(position);
    return result;
  }

  private boolean hasReached(Position bound) {
    return bound.getTopics().stream()
        .allMatch(topic -> offsetIn(position, topic) >= offsetIn(bound, topic));
  }

  private long offsetIn(Position some, String topic) {
    return some.getPartitionPositions(topic).getOrDefault(partition, Long.MIN_VALUE);
  }

  @SuppressWarnings("unchecked") // Each kind of query has its own kind of answer.
  private static <R> QueryResult<R> run(Supplier<@Nullable Object> answer) {
    try {
      return QueryResult.forResult((R) answer.get());
    } catch (ProcessorStateException e) {
      return QueryResult.forFailure(FailureReason.STORE_EXCEPTION, e.getMessage());
    }
  }
}
