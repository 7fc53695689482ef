package io.bloomery.kafka.internal.state;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import io.bloomery.kafka.internal.keys.StoreKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.apache.kafka.common.utils.Utils;

/**
 * The place in a task's directory where Kafka's own store of this name, on RocksDB, keeps its
 * files. An application can move from that store to this one and back, and neither may then take
 * its old rows for the latest.
 */
final class KafkasFiles {
  private static final String NOTICE = "Bloomery ";

  /** A window store may have the name of a folder that holds other stores. */
  private static final Set<String> SHARED_FOLDERS = Set.of("bloomery", "rocksdb");

  private final Path rows;
  private final boolean isOwnFolder;

  /**
   * Each of Kafka's stores reads this when it opens, and fails with its first line if it is text.
   */
  private final Path position;

  private final Path aside;

  /** Says that the place was left empty, so whatever is there now came later. */
  private final Path claim;

  KafkasFiles(Path task, Path ours, String name, StoreKind kind) {
    boolean hasSegmentFolders = kind == StoreKind.WINDOWS || kind == StoreKind.SESSIONS;
    this.rows = (hasSegmentFolders ? task : task.resolve("rocksdb")).resolve(name);
    this.isOwnFolder = !(hasSegmentFolders && SHARED_FOLDERS.contains(name));
    this.position = task.resolve(name + ".position");
    this.aside = ours.resolve("replaced");
    this.claim = ours.resolve("CLAIMED");
  }

  Path folder() {
    return rows;
  }

  /** A store that the notice has stopped leaves files too, and no rows. */
  boolean haveRows() throws IOException {
    String[] files = isOwnFolder ? rows.toFile().list() : null;
    return files != null && files.length > 0 && !hasNotice();
  }

  /** Returns whether Kafka's store has run since this one last did. */
  boolean areNewer() throws IOException {
    return Files.exists(claim) && haveRows();
  }

  boolean wereSetAside() {
    return Files.exists(aside);
  }

  /** Empties the place, so that Kafka's store would be restored from the start. */
  void setAside() throws IOException {
    if (isOwnFolder && Files.isDirectory(rows)) {
      Utils.delete(aside.toFile());
      Utils.atomicMoveWithFallback(rows, aside);
      Utils.flushDir(rows.getParent());
    }
    if (!Files.exists(claim)) {
      Files.createFile(claim);
      Utils.flushDir(claim.getParent());
    }
  }

  private boolean hasNotice() throws IOException {
    return Files.exists(position) && Files.readString(position).startsWith(NOTICE);
  }

  /** Makes Kafka's store fail to open, with "Bloomery" and this line of advice. */
  void postNotice(String advice) throws IOException {
    Path draft = claim.resolveSibling("notice");
    Files.writeString(draft, NOTICE + advice + "\n", CREATE, TRUNCATE_EXISTING, SYNC);
    Utils.atomicMoveWithFallback(draft, position);
  }

  /** Deletes the notice, or else the position of rows that are no longer there. */
  void withdrawNotice() throws IOException {
    Files.deleteIfExists(position);
  }
}
