package io.bloomery.kafka.internal.state;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.StreamsConfig;

/**
 * Keeps a task's directory safe for Kafka's own store, which may be the next to open it, after a
 * close or a crash. That store finds no rows and no offset, and is restored from the start. At any
 * moment when this would not work, it finds a notice that stops it.
 */
final class WayBack {
  private final KafkasFiles kafkas;
  private final TaskCheckpoint checkpoint;
  private final boolean isNoticeForGood;
  private final String advice;

  /** Whether the checkpoint file may have offsets of this store that Kafka's would take. */
  private boolean areOffsetsShown;

  WayBack(
      Path task,
      String name,
      Role role,
      Map<String, Object> configs,
      KafkasFiles kafkas,
      TaskCheckpoint checkpoint) {
    this.kafkas = kafkas;
    this.checkpoint = checkpoint;
    // With this setting, newer versions write the file after the stores have closed.
    boolean isFileWrittenLast =
        KafkaVersion.storesKeepOffsets() && configs.get(StreamsConfig.UPGRADE_FROM_CONFIG) != null;
    this.isNoticeForGood = !role.hasChangelog() || role.areOffsetsReadFirst() || isFileWrittenLast;
    this.advice =
        "has the rows of store "
            + name
            + (role.hasChangelog()
                ? ". To have Kafka restore them, call KafkaStreams.cleanUp() or delete " + task
                : ", which has no changelog. Go back to Bloomery, or to start without them delete "
                    + task.resolve(name + ".position"));
  }

  /** Shows Kafka the offsets of the store that has opened, and clears the place of Kafka's own. */
  void open(Map<TopicPartition, Long> offsets) throws IOException {
    if (isNoticeForGood || !KafkaVersion.storesKeepOffsets() || !checkpoint.read().isEmpty()) {
      kafkas.postNotice(advice);
      areOffsetsShown = true;
    } else {
      kafkas.withdrawNotice();
    }
    kafkas.setAside();
    checkpoint.write(offsets);
  }

  /** Kafka 4.2 and older call this just before they write the checkpoint file. */
  void beforeCheckpoint() throws IOException {
    if (!KafkaVersion.storesKeepOffsets()) {
      if (!areOffsetsShown && !isNoticeForGood) {
        kafkas.postNotice(advice);
      }
      areOffsetsShown = true;
    }
  }

  /** By the next write or close, Kafka is done with the file. The store then keeps the offsets. */
  void afterCheckpoint(LocalState state) throws IOException {
    if (areOffsetsShown) {
      if (!KafkaVersion.storesKeepOffsets()) {
        state.noteOffsets(checkpoint.read());
      }
      if (!isNoticeForGood) {
        checkpoint.hide();
        kafkas.withdrawNotice();
      }
      areOffsetsShown = false;
    }
  }
}
