package io.bloomery.kafka.internal.state;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import io.bloomery.kafka.internal.keys.StoreKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;

/**
 * The place in a task's directory where Kafka's own store of this name, on RocksDB, keeps its
 * files. An application can move from that store to this one and back, and neither may then take
 * its old rows for the latest.
 */
final class KafkasFiles {
  private static final String NOTICE = "Bloomery ";

  private final Path rows;
  private final boolean isOwnFolder;

  /**
   * Each of Kafka's stores reads this when it opens, and fails with its first line if it is text.
   */
  private final Path position;

  private final Path aside;

  /** Says that the place was left empty, so whatever is there now came later. */
  private final Path claim;

  /** Says that the store is being made from the rows in the place, and is of no use before that. */
  private final Path move;

  private final Path ours;
  private final boolean hasDslSegments;

  KafkasFiles(Path task, Path ours, StoreSpec spec) {
    String name = spec.name();
    boolean hasSegments = spec.kind() == StoreKind.WINDOWS || spec.kind() == StoreKind.SESSIONS;
    this.rows = (hasSegments ? task : task.resolve("rocksdb")).resolve(name);
    this.isOwnFolder = !(hasSegments && TaskFolder.SHARED_FOLDERS.contains(name));
    this.position = task.resolve(name + ".position");
    this.aside = ours.resolve("replaced");
    this.claim = ours.resolve("CLAIMED");
    this.move = ours.resolve("MOVING");
    this.ours = ours;
    this.hasDslSegments = spec.hasDslSegments();
  }

  Path folder() {
    return rows;
  }

  /** A store that the notice has stopped leaves files too, and no rows. */
  boolean haveRows() throws IOException {
    return isOwnFolder && hasFiles(rows) && !hasNotice();
  }

  /** Returns whether it has segments in a folder of other stores, which cannot be set aside. */
  boolean areMixedWithOthers() {
    String[] segments =
        isOwnFolder
            ? null
            : rows.toFile().list((folder, file) -> file.matches(folder.getName() + "\\.\\d+"));
    return segments != null && segments.length > 0;
  }

  private static boolean hasFiles(Path folder) {
    String[] files = folder.toFile().list();
    return files != null && files.length > 0;
  }

  /** Returns whether Kafka's store has run since this one last did. */
  boolean areNewer() throws IOException {
    return Files.exists(claim) && haveRows();
  }

  /**
   * Begins a move if the latest rows are in the place, and returns whether one is under way.
   *
   * <p>Bloomery 0.2.0 made no claim. It moved the DSL's segments aside once it had their rows, and
   * left other old files where they were.
   */
  boolean beginMove() throws IOException {
    if (haveRows() && (Files.exists(claim) || hasDslSegments || !hasFiles(ours))) {
      Files.createDirectories(ours);
      Files.write(move, new byte[0]);
      Utils.flushDir(ours);
    }
    return areMoving();
  }

  /** A notice follows every copy, so with one the move has only its tidying left. */
  boolean areMoving() throws IOException {
    return Files.exists(move) && !hasNotice();
  }

  boolean wereSetAside() {
    return Files.exists(aside);
  }

  /** Ends a move by emptying the place, so that Kafka's store would be restored from the start. */
  void setAside() throws IOException {
    boolean isClaimed = Files.exists(claim) && !Files.exists(move);
    if (isOwnFolder && Files.isDirectory(rows)) {
      if (isClaimed) {
        Utils.delete(rows.toFile()); // The notice stopped the store that made them.
      } else {
        Utils.delete(aside.toFile());
        Utils.atomicMoveWithFallback(rows, aside);
      }
      Utils.flushDir(rows.getParent());
    }
    if (!isClaimed) {
      Files.write(claim, new byte[0]);
      Files.deleteIfExists(move);
      Utils.flushDir(ours);
    }
  }

  private boolean hasNotice() throws IOException {
    return Files.exists(position) && Files.readString(position).startsWith(NOTICE);
  }

  /** Makes Kafka's store fail to open, with "Bloomery" and this line of advice. */
  void postNotice(String advice) throws IOException {
    String notice = NOTICE + advice + "\n";
    if (!hasNotice() || !Files.readString(position).equals(notice)) {
      Path draft = ours.resolve("notice");
      Files.writeString(draft, notice, CREATE, TRUNCATE_EXISTING, SYNC);
      Utils.atomicMoveWithFallback(draft, position);
    }
  }

  /** Deletes the notice, or else the position of rows that are no longer there. */
  void withdrawNotice() throws IOException {
    Files.deleteIfExists(position);
  }
}
