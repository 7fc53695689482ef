package io.bloomery.kafka.internal.state;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.util.Map;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.jspecify.annotations.Nullable;

/**
 * What a store is to its application. This decides what becomes of the writes that follow its last
 * commit.
 *
 * @param changelog the topic that Kafka restores it from, or null
 * @param isExactlyOnce whether its writes belong to transactions, which a global store's never do
 * @param isTransactional whether Kafka commits it after each transaction
 */
record Role(
    @Nullable String changelog, boolean isGlobal, boolean isExactlyOnce, boolean isTransactional) {
  static Role of(String name, StateStoreContext context) {
    Map<String, Object> configs = context.appConfigs();
    // Kafka's public API does not say.
    String changelog =
        context instanceof InternalProcessorContext<?, ?> internal
            ? internal.changelogFor(name)
            : null;
    boolean isGlobal = context.taskId().partition() < 0;
    // Kafka 3.9 has three names for it, which all start alike.
    boolean isExactlyOnce =
        String.valueOf(configs.get(StreamsConfig.PROCESSING_GUARANTEE_CONFIG))
            .strip()
            .startsWith("exactly_once");
    return new Role(
        changelog,
        isGlobal,
        isExactlyOnce && !isGlobal,
        KafkaVersion.hasTransactionalStores(configs));
  }

  boolean hasChangelog() {
    return changelog != null;
  }

  /**
   * Returns whether such writes are undone after a crash. At-least-once needs this too: Kafka may
   * not have sent what their records led to, and a store that remembered those records would keep
   * them from being sent again.
   */
  boolean undoesWrites() {
    return !isGlobal && (isExactlyOnce ? isTransactional : hasChangelog());
  }

  /**
   * Returns whether a store that has such writes, and no way to undo them, is still of use. With no
   * changelog it is kept wherever Kafka keeps its own.
   */
  boolean keepsDirtyStore() {
    return isGlobal || !(hasChangelog() || (isExactlyOnce && KafkaVersion.storesKeepOffsets()));
  }

  /**
   * Returns whether a commit must reach the disk before it returns. It need not where it holds its
   * own offset: if a power cut takes it, Kafka replays the changelog from an earlier one.
   */
  boolean syncsCommits() {
    return !hasChangelog() || !KafkaVersion.storesKeepOffsets();
  }

  /** Returns whether Kafka reads its offsets before it opens the store, and not after. */
  boolean areOffsetsReadFirst() {
    return isGlobal && !KafkaVersion.storesKeepOffsets();
  }
}
