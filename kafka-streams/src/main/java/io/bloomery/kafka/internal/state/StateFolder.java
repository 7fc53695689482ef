package io.bloomery.kafka.internal.state;

import static io.bloomery.kafka.internal.state.TaskCheckpoint.knowsOffset;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.error.CorruptionException;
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
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.jspecify.annotations.Nullable;

/** One store's place in a task's directory, and whether what is found there can be trusted. */
final class StateFolder {
  /** The store has rows of another format. */
  private static final class Unfit extends IOException {
    private static final long serialVersionUID = 1;

    Unfit(String message) {
      super(message);
    }
  }

  private final Path store;

  /** While this file exists, the store is not to be opened. It makes a deletion atomic too. */
  private final Path discardMark;

  private final StoreSpec spec;
  private final Role role;
  private final TaskFolder task;
  private final KafkasFiles kafkas;
  private final TaskCheckpoint checkpoint;
  private final WayBack wayBack;

  StateFolder(StoreSpec spec, StateStoreContext context) {
    this.spec = spec;
    this.role = Role.of(spec.name(), context);
    this.task = new TaskFolder(context, role);
    Path ours = task.path().resolve("bloomery").resolve(spec.name());
    this.store = ours.resolve("store");
    this.discardMark = ours.resolve("DISCARD");
    this.kafkas = new KafkasFiles(task.path(), ours, spec);
    this.checkpoint = new TaskCheckpoint(task.path(), role);
    this.wayBack = new WayBack(spec.name(), role, context.appConfigs(), task, kafkas, checkpoint);
  }

  WayBack wayBack() {
    return wayBack;
  }

  /** Opens the store as it was last committed, or an empty one. Call {@link #takeOver} next. */
  LocalState open(Options options) throws IOException {
    task.requireInPlace();
    Store opened = openTrusted(options);
    try {
      return new LocalState(opened, spec.format(), role);
    } catch (IOException | RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  /**
   * Takes the place of Kafka's own store. Where Kafka will not restore that one's rows, {@code
   * copy} must put and commit them.
   */
  void takeOver(LocalState state, Runnable copy) throws IOException {
    boolean isRestored =
        role.hasChangelog() && !(role.areOffsetsReadFirst() && knowsOffset(checkpoint.read()));
    if (kafkas.areMoving() && kafkas.haveRows() && !isRestored) {
      try {
        copy.run();
      } catch (UnsupportedOperationException e) {
        refuseMove(state, "Kafka has no way to list the rows of this kind of store", e);
      } catch (LinkageError e) {
        refuseMove(state, "RocksDB must be on the class path and able to load, to copy them", e);
      }
    }
    wayBack.open(state.isBlank() ? Map.of() : offsetsOf(state.lastCommit()));
  }

  private void refuseMove(LocalState state, String obstacle, Throwable cause) throws IOException {
    if (!role.hasChangelog()) {
      state.close();
      IOException refusal =
          task.refusal(
              "it has no changelog, its rows are in RocksDB's files, and "
                  + obstacle
                  + "; keep this store on RocksDB, or to start without them delete "
                  + kafkas.folder());
      refusal.initCause(cause);
      throw refusal;
    }
  }

  /** Kafka would take the offset of a global store as it is, and ask its topic for it. */
  boolean replacesKafkas() {
    return !role.isGlobal() && kafkas.wereSetAside();
  }

  void close(LocalState state) throws IOException {
    try {
      wayBack.afterCheckpoint(state);
    } finally {
      state.close();
    }
  }

  private Store openTrusted(Options options) throws IOException {
    if (kafkas.areMixedWithOthers() && !role.hasChangelog()) {
      throw task.refusal(
          "it has no changelog, and the name of a folder that other stores share; keep it on"
              + " RocksDB, or to start without its rows delete "
              + kafkas.folder().resolve(spec.name())
              + ".*");
    }
    if (kafkas.areNewer() && !role.hasChangelog()) {
      throw task.refusal(
          "it has no changelog, and RocksDB has since stored other rows under its name; to keep"
              + " these delete "
              + kafkas.folder()
              + ", or to keep RocksDB's delete "
              + store.getParent());
    }
    if (kafkas.beginMove()) {
      return startAgain(options, "RocksDB has the later rows");
    }
    if (Files.exists(discardMark)) {
      return discard(options, "it was found damaged, or was being discarded");
    }
    try {
      return openIfSound(options);
    } catch (CorruptionException | Unfit e) {
      return discard(options, String.valueOf(e.getMessage()));
    }
  }

  private Store openIfSound(Options options) throws IOException {
    Store opened = Store.open(store, options);
    String objection;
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
    return startAgain(options, objection);
  }

  private @Nullable String objectionTo(Store opened) throws IOException {
    byte[] stored = opened.get(Keys.commitRecord());
    if (stored == null) {
      return null; // Nothing was ever written.
    }
    CommitRecord record = CommitRecord.decode(stored);
    if (!record.format().equals(spec.format())) {
      throw new Unfit("its rows are " + record.format() + ", and not " + spec.format());
    }
    if (record.isDirty() && !role.keepsDirtyStore()) {
      return "it has writes since its last commit, which cannot be undone";
    }
    Format2.upgrade(opened, spec.kind());
    UndoLog.rollBack(opened);
    // A restore from the start would not remove rows whose deletions Kafka has compacted away.
    return role.hasChangelog() && !knowsOffset(offsetsOf(record)) && hasRows(opened)
        ? "it has rows and no changelog offset"
        : null;
  }

  /** Returns the store's own offsets, or else those that Kafka has kept for it. */
  private Map<TopicPartition, Long> offsetsOf(CommitRecord record) throws IOException {
    return knowsOffset(record.offsets()) ? record.offsets() : checkpoint.read();
  }

  private static boolean hasRows(Store opened) {
    try (Cursor rows = opened.scan(Keys.data())) {
      return rows.next();
    }
  }

  /** Starts again from the changelog, and refuses where there is none. */
  private Store discard(Options options, String objection) throws IOException {
    if (!role.hasChangelog()) {
      throw task.refusal(
          objection
              + ", and it has no changelog to be restored from; repair or delete "
              + store.getParent());
    }
    return startAgain(options, objection);
  }

  private Store startAgain(Options options, String objection) throws IOException {
    if (Files.exists(store)) {
      Warnings.log("Discarding " + store + ": " + objection);
    }
    mark();
    Utils.delete(store.toFile());
    Utils.flushDir(discardMark.getParent());
    Files.delete(discardMark);
    Utils.flushDir(discardMark.getParent());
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
    if (role.hasChangelog()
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
