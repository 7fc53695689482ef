package io.bloomery.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.query.PositionBound;
import org.apache.kafka.streams.query.Query;
import org.apache.kafka.streams.query.QueryConfig;
import org.apache.kafka.streams.query.QueryResult;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.VersionedRecord;
import org.apache.kafka.streams.state.VersionedRecordIterator;

/** Awkward inputs, and answers as text, for comparing Bloomery's stores with Kafka's. */
final class Answers {
  private static final byte[] ALPHABET = {0, 1, 2, 0x7F, (byte) 0x80, (byte) 0xFF};

  private Answers() {}

  /** Many of these keys are the start of another, or look like the start of a time. */
  static Bytes key(Random random) {
    byte[] key = new byte[random.nextInt(4)];
    for (int i = 0; i < key.length; i++) {
      key[i] = ALPHABET[random.nextInt(ALPHABET.length)];
    }
    return Bytes.wrap(key);
  }

  static byte[] value(Random random) {
    byte[] value = new byte[random.nextInt(6)];
    random.nextBytes(value);
    return random.nextInt(5) == 0 ? null : value;
  }

  static String ask(StateStore store, Query<?> query, long offset) {
    QueryResult<?> result =
        store.query(
            query,
            PositionBound.at(Position.emptyPosition().withComponent("input", 0, offset)),
            new QueryConfig(false));
    return (result.isSuccess() ? show(result.getResult()) : result.getFailureReason())
        + " "
        + result.getPosition();
  }

  static String ask(StateStore store, Query<?> query) {
    QueryResult<?> result = store.query(query, PositionBound.unbounded(), new QueryConfig(false));
    if (result.isSuccess() && result.getResult() instanceof KeyValueIterator<?, ?> rows) {
      // Kafka's wrapper of a window store with headers cannot peek.
      try (rows) {
        return Utils.toList(rows).stream()
            .map(row -> row.key + "=" + show(row.value))
            .collect(Collectors.joining(" "));
      }
    }
    return show(result.isSuccess() ? result.getResult() : result.getFailureReason());
  }

  static String show(Object answer) {
    if (answer instanceof KeyValueIterator<?, ?> rows) {
      return String.join(" ", rows(rows, key -> true));
    }
    if (answer instanceof VersionedRecordIterator<?> versions) {
      List<String> shown = new ArrayList<>();
      try (versions) {
        versions.forEachRemaining(version -> shown.add(show(version)));
      }
      return shown.toString();
    }
    if (answer instanceof VersionedRecord<?> version) {
      return show(version.value()) + "@" + version.timestamp() + "-" + version.validTo();
    }
    return answer instanceof byte[] value
        ? HexFormat.of().formatHex(value)
        : String.valueOf(answer);
  }

  static <K> List<String> rows(KeyValueIterator<K, ?> rows, Predicate<K> isWanted) {
    List<String> shown = new ArrayList<>();
    try (rows) {
      while (rows.hasNext()) {
        K key = rows.peekNextKey();
        String row = key + "=" + show(rows.next().value);
        if (isWanted.test(key)) {
          shown.add(row);
        }
      }
      assertThatThrownBy(rows::next).isInstanceOf(NoSuchElementException.class);
    }
    return shown;
  }

  static void assertSame(List<String> ours, List<String> kafkas) {
    for (int step = 0; step < Math.min(ours.size(), kafkas.size()); step++) {
      assertThat(ours.get(step)).as("answer %d", step).isEqualTo(kafkas.get(step));
    }
    assertThat(ours.size()).isEqualTo(kafkas.size());
  }
}
