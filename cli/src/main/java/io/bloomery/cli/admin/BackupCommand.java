package io.bloomery.cli.admin;

import io.bloomery.Store;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.admin.Backup;
import io.bloomery.internal.engine.ToolDoor;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Makes a backup, or brings one up to date. */
@Command(
    name = "backup",
    description = "Back up a store, even while it runs. A later run copies only what is new.",
    footer = {"", "Example: bloomery backup words words-backup"})
public final class BackupCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;

  @Parameters(
      index = "1",
      paramLabel = "DEST",
      description = "A new or empty folder, or an earlier backup of this store.")
  Path target;

  @Mixin JsonFlag json;

  private final Terminal terminal;

  public BackupCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (target.toString().isEmpty()) {
      throw new ToolException("DEST is empty; name a folder for the backup");
    }
    Backup.Summary summary;
    try (Store store = folder.openToRead()) {
      summary = ToolDoor.backup(store, target, this::showProgress);
    }
    json.print(terminal, result -> describe(result, summary));
    return ExitStatus.DONE;
  }

  private void showProgress(long bytes, long totalBytes) {
    terminal.progress(
        (double) bytes / totalBytes, Figures.bytes(bytes) + " of " + Figures.bytes(totalBytes));
  }

  private void describe(Result result, Backup.Summary summary) {
    result.say(
        "Backed up the store in %s: copied %s (%s), kept %s and removed %s.",
        target,
        result.count("tablesCopied", summary.tablesCopied(), "table"),
        result.size("bytesCopied", summary.bytesCopied()),
        result.count("tablesKept", summary.tablesKept()),
        result.count("tablesRemoved", summary.tablesRemoved()));
  }
}
