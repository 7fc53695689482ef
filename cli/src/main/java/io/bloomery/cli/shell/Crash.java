package io.bloomery.cli.shell;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.inspect.EntryList;
import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.inspect.WorkLog;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Terminal;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.recovery.LogReplay;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.ManifestFile;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;

/** One {@code crash}: drops the store as a kill would, and shows how its writes come back. */
final class Crash {
  /** Of a longer log, only so many writes are shown at each end. */
  private static final int SHOWN_AT_EACH_END = 5;

  private final Terminal terminal;
  private final EntryList list;
  private final Queue<Entry> lastWrites = new ArrayDeque<>();
  private long writes;

  Crash(Terminal terminal) {
    this.terminal = terminal;
    this.list = new EntryList(terminal, new JsonFlag(), new KeyFlags(), Long.MAX_VALUE);
  }

  /** Returns the store that {@code reopen} has recovered. */
  OpenStore run(OpenStore doomed, Supplier<OpenStore> reopen) {
    List<String> snapshots = doomed.snapshots.names();
    doomed.kill();
    terminal.print(
        "1. The store is killed. It had no time to flush or to close, and its memtable is gone.");
    if (!snapshots.isEmpty()) {
      terminal.print(
          "   A snapshot lives in memory too, so that is the end of "
              + Figures.list(snapshots)
              + ".");
    }

    StoreFolder files = doomed.files();
    Manifest manifest = ManifestFile.read(files.disk(), files.manifest());
    terminal.print(
        "2. The next open reads the manifest. It lists %s, %s."
            .formatted(
                Figures.count(manifest.tables().size(), "table"),
                manifest.flushedSequence() == 0
                    ? "since nothing has been flushed"
                    : "with the writes up to sequence number " + manifest.flushedSequence()));
    showReplay(files, manifest);

    OpenStore recovered = reopen.get();
    terminal.print("4. " + outcome(recovered.inspect(), manifest.files(files)));
    return recovered;
  }

  /** Reads the logs with the class that the open is about to use. */
  private void showReplay(StoreFolder files, Manifest manifest) {
    List<String> logs =
        manifest.logs().stream()
            .map(log -> files.log(log.number()).getFileName().toString())
            .toList();
    terminal.print(
        "3. It replays the later writes from " + Figures.list(logs) + " into a new memtable.");
    manifest.logs().forEach(new LogReplay(files, manifest.flushedSequence(), this::show)::replay);
    long leftOut = writes - 2 * SHOWN_AT_EACH_END;
    if (leftOut > 0) {
      terminal.print("           and " + Figures.count(leftOut) + " more");
    }
    lastWrites.forEach(list::print);
  }

  private void show(Entry write) {
    if (writes++ == 0) {
      list.heading();
    }
    if (writes <= SHOWN_AT_EACH_END) {
      list.print(write);
    } else if (lastWrites.add(write) && lastWrites.size() > SHOWN_AT_EACH_END) {
      lastWrites.remove();
    }
  }

  private String outcome(Inspection store, Set<Path> before) {
    if (writes == 0) {
      return "The log had no writes, so the tables have everything.";
    }
    String replayed = "It has replayed " + Figures.count(writes, "write");
    if (!store.memtables().get(0).isEmpty()) {
      return replayed
          + ". The log had not changed since a proper close, so the store goes on with it.";
    }
    List<Table> written =
        store.tree().tables().stream().filter(table -> !before.contains(table.path())).toList();
    return written.isEmpty()
        ? replayed + ", which left nothing to keep. A new log begins."
        : replayed
            + ", and flushed the result to "
            + WorkLog.namesOf(written)
            + ". A new log begins.";
  }
}
