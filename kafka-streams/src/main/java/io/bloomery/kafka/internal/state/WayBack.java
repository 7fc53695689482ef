package io.bloomery.kafka.internal.state;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.StreamsConfig;

/**
 * Keeps a task's directory safe for Kafka's own store, which may be the next to open it, after a
 * close or a crash. That store finds no rows and no offset, and is restored from the start. At any
 * moment when this would not work, it finds a notice that stops it.
 */
final class WayBack {
  private final String name;
  private final Role role;
  private final TaskFolder task;
  private final KafkasFiles kafkas;
  private final TaskCheckpoint checkpoint;

  /** With {@code upgrade.from}, newer versions write the file after the stores have closed. */
  private final boolean isFileWrittenLast;

  /** Whether Kafka may be opening the task's other stores, or using its checkpoint file. */
  private boolean isKafkaAtWork;

  WayBack(
      String name,
      Role role,
      Map<String, Object> configs,
      TaskFolder task,
      KafkasFiles kafkas,
      TaskCheckpoint checkpoint) {
    this.name = name;
    this.role = role;
    this.task = task;
    this.kafkas = kafkas;
    this.checkpoint = checkpoint;
    this.isFileWrittenLast =
        KafkaVersion.storesKeepOffsets() && configs.get(StreamsConfig.UPGRADE_FROM_CONFIG) != null;
  }

  /** Shows Kafka the offsets of the store that has opened, and clears the place of Kafka's own. */
  void open(Map<TopicPartition, Long> offsets) throws IOException {
    if (isNoticeForGood() || !KafkaVersion.storesKeepOffsets() || !checkpoint.read().isEmpty()) {
      postNotice();
    } else {
      kafkas.withdrawNotice();
    }
    kafkas.setAside();
    checkpoint.write(offsets);
    isKafkaAtWork = true;
  }

  /** Kafka 4.2 and older call this just before they write the checkpoint file. */
  void beforeCheckpoint() throws IOException {
    if (!KafkaVersion.storesKeepOffsets()) {
      postNotice();
      isKafkaAtWork = true;
    }
  }

  /** By the next write or close, Kafka is done with the file. The store then keeps the offsets. */
  void afterCheckpoint(LocalState state) throws IOException {
    if (isKafkaAtWork) {
      if (!KafkaVersion.storesKeepOffsets()) {
        state.noteOffsets(checkpoint.read());
      }
      if (isNoticeForGood()) {
        postNotice();
      } else {
        checkpoint.hide();
        kafkas.withdrawNotice();
      }
      isKafkaAtWork = false;
    }
  }

  private boolean isNoticeForGood() {
    return !role.hasChangelog()
        || role.areOffsetsReadFirst()
        || isFileWrittenLast
        || task.losesRowsToANewStore();
  }

  private void postNotice() throws IOException {
    String advice;
    if (role.hasChangelog()) {
      advice =
          ". To have Kafka restore them, and empty any store with no changelog, call"
              + " KafkaStreams.cleanUp() or delete "
              + task.path();
    } else if (task.isWipedIfAStartFails()) {
      advice =
          ", which has no changelog. Under exactly-once, Kafka now wipes them. Put back a copy of "
              + task.path()
              + " and go back to Bloomery, or start again without them";
    } else {
      advice =
          ", which has no changelog. Go back to Bloomery, or to start without them delete "
              + task.path().resolve(name + ".position");
    }
    kafkas.postNotice("has the rows of store " + name + advice);
  }
}
