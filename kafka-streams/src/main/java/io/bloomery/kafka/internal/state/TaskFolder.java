package io.bloomery.kafka.internal.state;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.processor.StateStoreContext;

/**
 * The directory that a task's stores share. Under exactly-once, Kafka answers trouble with one of
 * them by wiping it all, and so takes the rows of any store that has no changelog.
 */
final class TaskFolder {
  /** Each has a folder for each store. Kafka's window and session stores are beside them. */
  static final Set<String> SHARED_FOLDERS = Set.of("bloomery", "rocksdb");

  private final StateStoreContext context;
  private final boolean isExactlyOnce;
  private final Path path;
  private final Path kept;

  TaskFolder(StateStoreContext context, Role role) {
    this.context = context;
    this.isExactlyOnce = role.isExactlyOnce();
    this.path = context.stateDir().toPath();
    this.kept = path.resolveSibling(path.getFileName() + ".kept");
  }

  Path path() {
    return path;
  }

  /** Kafka 4.3 and later wipe a task in which one of their own stores is new. */
  boolean losesRowsToANewStore() {
    return isExactlyOnce
        && KafkaVersion.storesKeepOffsets()
        && !stores().allMatch(Role::hasChangelog);
  }

  /** Kafka 4.3 and later first open a task that has a changelog in a trial, which wipes nothing. */
  boolean isWipedIfAStartFails() {
    return isExactlyOnce
        && !(KafkaVersion.storesKeepOffsets() && stores().anyMatch(Role::hasChangelog));
  }

  private Stream<Role> stores() {
    return foldersIn(path.toFile())
        .flatMap(
            folder ->
                SHARED_FOLDERS.contains(folder.getName()) ? foldersIn(folder) : Stream.of(folder))
        .map(folder -> Role.of(folder.getName(), context));
  }

  private static Stream<File> foldersIn(File folder) {
    return Stream.of(Objects.requireNonNullElse(folder.listFiles(File::isDirectory), new File[0]));
  }

  /** Returns what stops the start. It first moves the files to safety, if Kafka would wipe them. */
  IOException refusal(String advice) throws IOException {
    if (!isWipedIfAStartFails()) {
      return new IOException(advice);
    }
    Utils.atomicMoveWithFallback(path, kept);
    return new IOException(advice + ". But " + whereFilesAre() + " first");
  }

  /** Stops every start after such a move, since the task would be empty. */
  void requireInPlace() throws IOException {
    if (Files.exists(kept)) {
      throw new IOException(whereFilesAre() + ", or delete it to start without them");
    }
  }

  private String whereFilesAre() {
    return "Kafka wipes a task whose start fails, so its files were moved to "
        + kept
        + "; put that in the place of "
        + path;
  }
}
