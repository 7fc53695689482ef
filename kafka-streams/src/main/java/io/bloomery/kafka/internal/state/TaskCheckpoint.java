package io.bloomery.kafka.internal.state;

import static org.apache.kafka.streams.state.internals.OffsetCheckpoint.OFFSET_UNKNOWN;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.state.internals.OffsetCheckpoint;

/**
 * One store's lines in the file of changelog offsets that Kafka 4.2 and older keep for a task.
 * Later versions hand such a file's offsets to the stores, once.
 *
 * <p>A line says nothing of the store that it was written for. Kafka would take an empty store to
 * be as far along as the one that it replaces, and restore nothing. So a store puts its lines right
 * when it opens, which is before Kafka reads them, and hides them from any store that comes next.
 */
final class TaskCheckpoint {
  /** No real topic has a colon. */
  private static final String HIDDEN = "bloomery:";

  private final Path file;
  private final Role role;

  TaskCheckpoint(Path task, Role role) {
    this.file = task.resolve(".checkpoint");
    this.role = role;
  }

  /** Kafka writes a negative offset when it knows of none. */
  static boolean knowsOffset(Map<TopicPartition, Long> offsets) {
    return offsets.values().stream().anyMatch(offset -> offset >= 0);
  }

  /** Returns this store's offsets, hidden or not. */
  Map<TopicPartition, Long> read() throws IOException {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    allLines()
        .forEach(
            (line, offset) -> {
              if (isOurs(line)) {
                offsets.merge(
                    new TopicPartition(role.changelog(), line.partition()), offset, Math::max);
              }
            });
    return offsets;
  }

  /** Replaces this store's lines. With no offsets, Kafka restores it from the start. */
  void write(Map<TopicPartition, Long> known) throws IOException {
    if (KafkaVersion.storesKeepOffsets() && !Files.exists(file)) {
      return;
    }
    Map<TopicPartition, Long> old = read();
    Map<TopicPartition, Long> lines = new HashMap<>(known);
    if (!KafkaVersion.storesKeepOffsets() && !role.isGlobal()) {
      // Under exactly-once, Kafka takes a missing line for a crash, and would wipe the task's other
      // stores.
      old.keySet().forEach(partition -> lines.putIfAbsent(partition, OFFSET_UNKNOWN));
    }
    if (replace(lines) && role.areOffsetsReadFirst() && !old.isEmpty()) {
      throw new IOException(
          "Kafka had read offsets for this global store that are not its own; they are now put"
              + " right, so start the application again");
    }
  }

  /**
   * Files this store's offsets under a topic that no other store asks for. They stay in the file,
   * since Kafka adds up all its lines to find the instance that has most of a task's state.
   */
  void hide() throws IOException {
    Map<TopicPartition, Long> lines = new HashMap<>();
    read()
        .forEach(
            (partition, offset) -> {
              lines.put(partition, OFFSET_UNKNOWN);
              lines.put(
                  new TopicPartition(HIDDEN + partition.topic(), partition.partition()), offset);
            });
    replace(lines);
  }

  /** Returns whether that changed the file. */
  private boolean replace(Map<TopicPartition, Long> ours) throws IOException {
    Map<TopicPartition, Long> old = allLines();
    Map<TopicPartition, Long> lines = new HashMap<>(old);
    lines.keySet().removeIf(this::isOurs);
    lines.putAll(ours);
    if (lines.equals(old)) {
      return false;
    }
    new OffsetCheckpoint(file.toFile()).write(lines);
    Utils.flushDir(file.getParent());
    return true;
  }

  private Map<TopicPartition, Long> allLines() throws IOException {
    return new OffsetCheckpoint(file.toFile()).read();
  }

  private boolean isOurs(TopicPartition line) {
    return line.topic().equals(role.changelog()) || line.topic().equals(HIDDEN + role.changelog());
  }
}
