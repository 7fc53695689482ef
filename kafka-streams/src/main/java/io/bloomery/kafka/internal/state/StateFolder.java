package io.bloomery.kafka.internal.state;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.error.CorruptionException;
import io.bloomery.kafka.internal.compat.KafkaVersion;
import io.bloomery.kafka.internal.keys.Keys;
import io.bloomery.options.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.jspecify.annotations.Nullable;

/** One store's place in a task's directory, and whether what is found there can be trusted. */
final class StateFolder {

  private final Path store;

  /** While this file exists, the store is not to be opened. It makes a deletion atomic too. */
  private final Path discardMark;

  /** Where Kafka's own window or session store of this name would be. */
  private final Path kafkasSegments;

  private final boolean replacesKafkas;
  private final TaskCheckpoint checkpoint;
  private final String format;
  private final boolean hasChangelog;
  private final boolean isExactlyOnce;

  StateFolder(String name, String format, StateStoreContext context) {
    Path task = context.stateDir().toPath();
    this.store = task.resolve("bloomery").resolve(name).resolve("store");
    this.discardMark = store.resolveSibling("DISCARD");
    this.kafkasSegments = task.resolve(name);
    this.replacesKafkas =
        hasKafkasSegments() || Files.isDirectory(task.resolve("rocksdb").resolve(name));
    this.format = format;
    // Kafka's public API does not say.
    String changelog =
        context instanceof InternalProcessorContext<?, ?> internal
            ? internal.changelogFor(name)
            : null;
    this.hasChangelog = changelog != null;
    this.checkpoint = new TaskCheckpoint(context, changelog);
    // A global store is written outside any transaction.
    this.isExactlyOnce =
        !TaskCheckpoint.isGlobal(context)
            && StreamsConfig.EXACTLY_ONCE_V2.equals(
                context.appConfigs().get(StreamsConfig.PROCESSING_GUARANTEE_CONFIG));
  }

  /** Opens the store as it was last committed, or an empty one that Kafka will restore. */
  LocalState open(Options options, boolean isTransactional) throws IOException {
    Store opened = openTrusted(options);
    try {
      LocalState state = new LocalState(opened, format, isTransactional, isExactlyOnce);
      checkpoint.write(state.isBlank() ? Map.of() : offsetsOf(state.lastCommit()));
      return state;
    } catch (IOException | RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  /**
   * Closes the store. It takes a copy of offsets that Kafka keeps, which another store could move.
   */
  void close(LocalState state) throws IOException {
    try {
      if (!KafkaVersion.storesKeepOffsets()) {
        state.noteOffsets(checkpoint.read());
      }
    } finally {
      state.close();
    }
  }

  private Store openTrusted(Options options) throws IOException {
    if (Files.exists(discardMark)) {
      requireChangelog("it was found damaged, or was being discarded");
      return startAgain(options, "it is marked to be discarded");
    }
    String objection;
    try {
      Store opened = Store.open(store, options);
      try {
        objection = objectionTo(opened);
      } catch (IOException | RuntimeException e) {
        opened.close();
        throw e;
      }
      if (objection == null) {
        return opened;
      }
      opened.close();
    } catch (CorruptionException e) {
      objection = String.valueOf(e.getMessage());
      requireChangelog(objection);
    }
    return startAgain(options, objection);
  }

  private @Nullable String objectionTo(Store opened) throws IOException {
    byte[] stored = opened.get(Keys.commitRecord());
    if (stored == null) {
      return null; // Nothing was ever written.
    }
    CommitRecord record = CommitRecord.decode(stored);
    if (!record.format().equals(format)) {
      String objection = "its rows are " + record.format() + ", and not " + format;
      requireChangelog(objection);
      return objection;
    }
    // Kafka 4.2 and older keep a store with no changelog as it is, since nothing could restore it.
    if (record.isDirty() && isExactlyOnce && (hasChangelog || KafkaVersion.storesKeepOffsets())) {
      return "it has writes of a transaction that may have been aborted";
    }
    UndoLog.rollBack(opened);
    // A restore from the start would not remove rows whose deletions Kafka has compacted away.
    return hasChangelog && !knowsOffset(offsetsOf(record)) && hasRows(opened)
        ? "it has rows and no changelog offset"
        : null;
  }

  /** Returns the store's own offsets, or else those that Kafka has kept for it. */
  private Map<TopicPartition, Long> offsetsOf(CommitRecord record) throws IOException {
    return knowsOffset(record.offsets()) ? record.offsets() : checkpoint.read();
  }

  /** Kafka commits a negative offset when it knows of none. */
  private static boolean knowsOffset(Map<TopicPartition, Long> offsets) {
    return offsets.values().stream().anyMatch(offset -> offset >= 0);
  }

  private static boolean hasRows(Store opened) {
    try (Cursor rows = opened.scan(Keys.data())) {
      return rows.next();
    }
  }

  /** Returns whether one of Kafka's stores had left its files under this name, at the open. */
  boolean replacesKafkas() {
    return replacesKafkas;
  }

  /** Returns whether the files of a window or session store of Kafka's are still in their place. */
  boolean hasKafkasSegments() {
    return Files.isDirectory(kafkasSegments) && !store.startsWith(kafkasSegments);
  }

  boolean hasChangelog() {
    return hasChangelog;
  }

  /** Moves those files away, so that they are never taken for the latest rows again. */
  void setKafkasAside() throws IOException {
    Path aside = store.resolveSibling("replaced");
    Utils.delete(aside.toFile());
    Utils.atomicMoveWithFallback(kafkasSegments, aside);
    Utils.flushDir(kafkasSegments.getParent());
  }

  private void requireChangelog(String objection) throws IOException {
    if (!hasChangelog) {
      throw new IOException(
          objection
              + ", and it has no changelog to be restored from; repair or delete "
              + store.getParent());
    }
  }

  private Store startAgain(Options options, String objection) throws IOException {
    Warnings.log("Discarding " + store + ": " + objection);
    mark();
    Utils.delete(store.toFile());
    Utils.flushDir(discardMark.getParent());
    Files.delete(discardMark);
    return Store.open(store, options);
  }

  private void mark() throws IOException {
    Files.write(discardMark, new byte[0]);
    Utils.flushDir(discardMark.getParent());
  }

  /** Puts a failure into Kafka's terms. After damage, the next open starts again if it can. */
  ProcessorStateException failure(Exception cause) {
    String message = "The Bloomery store in " + store + " failed: " + cause.getMessage();
    ProcessorStateException failure = new ProcessorStateException(message, cause);
    if (hasChangelog
        && Stream.<Throwable>iterate(cause, Objects::nonNull, Throwable::getCause)
            .anyMatch(CorruptionException.class::isInstance)) {
      try {
        mark();
      } catch (IOException e) {
        failure.addSuppressed(e);
      }
    }
    return failure;
  }
}
