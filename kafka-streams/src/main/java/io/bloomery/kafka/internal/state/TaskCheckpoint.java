package io.bloomery.kafka.internal.state;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.state.internals.OffsetCheckpoint;
import org.jspecify.annotations.Nullable;

/**
 * One store's lines in the file of changelog offsets that Kafka 4.2 and older keep for a task.
 * Later versions hand such a file's offsets to the stores, once.
 *
 * <p>A line says nothing of the store that it was written for. Kafka would take an empty store to
 * be as far along as the one that it replaces, and restore nothing. So a store puts its lines right
 * when it opens, which is before Kafka reads them.
 */
final class TaskCheckpoint {
  private final Path file;
  private final @Nullable String changelog;
  private final boolean isReadAlready;

  TaskCheckpoint(StateStoreContext context, @Nullable String changelog) {
    this.file = context.stateDir().toPath().resolve(".checkpoint");
    this.changelog = changelog;
    this.isReadAlready = isGlobal(context) && !KafkaVersion.storesKeepOffsets();
  }

  static boolean isGlobal(StateStoreContext context) {
    return context.taskId().partition() < 0;
  }

  Map<TopicPartition, Long> read() throws IOException {
    Map<TopicPartition, Long> lines = new HashMap<>(new OffsetCheckpoint(file.toFile()).read());
    lines.keySet().removeIf(partition -> !partition.topic().equals(changelog));
    return lines;
  }

  /** Replaces this store's lines. With no offsets, Kafka restores it from the start. */
  void write(Map<TopicPartition, Long> known) throws IOException {
    Map<TopicPartition, Long> old = read();
    Map<TopicPartition, Long> offsets = new HashMap<>(known);
    if (!KafkaVersion.storesKeepOffsets() && !isReadAlready) {
      // Under exactly-once, Kafka takes a missing line for a crash, and would wipe the task's other
      // stores.
      old.keySet()
          .forEach(partition -> offsets.putIfAbsent(partition, OffsetCheckpoint.OFFSET_UNKNOWN));
    }
    if (old.equals(offsets) || (KafkaVersion.storesKeepOffsets() && !Files.exists(file))) {
      return;
    }
    OffsetCheckpoint checkpoint = new OffsetCheckpoint(file.toFile());
    Map<TopicPartition, Long> lines = new HashMap<>(checkpoint.read());
    lines.keySet().removeAll(old.keySet());
    lines.putAll(offsets);
    checkpoint.write(lines);
    Utils.flushDir(file.getParent());
    if (isReadAlready && !old.isEmpty()) {
      throw new IOException(
          "Kafka had read offsets for this global store that are not its own; they are now put"
              + " right, so start the application again");
    }
  }
}
