package io.bloomery.cli.inspect;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.local.LocalDisk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows the layout of one file of a store. */
@Command(
    name = "inspect",
    description = "Show the layout of a table, a log or a manifest.",
    footer = {"", "Example: bloomery inspect testdata/golden.sst"})
public final class InspectCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "A .sst, .log or .log.torn file, or a MANIFEST.")
  Path file;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description =
          "The data blocks, log records and range deletions to show. Default: 5, or with --entries all.")
  @Nullable Long limit;

  @Option(
      names = "--entries",
      description = "List the entries of a table or a log: every version, deletion and expiry.")
  boolean entries;

  @Mixin KeyFlags keys;
  @Mixin JsonFlag json;

  private final Terminal terminal;
  private final Disk disk = new LocalDisk();

  public InspectCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (!entries && (keys.hasKeyspace() || keys.hasHexKeys())) {
      throw new ToolException(
          "--keyspace and --hex go with --entries; a layout is that of the whole file");
    }
    if (!Files.isRegularFile(file)) {
      throw new ToolException(
          file
              + (Files.isDirectory(file)
                  ? " is a folder; name a file in it, or use 'bloomery stats'"
                  : ": no such file"));
    }
    String name = String.valueOf(file.getFileName());
    long number = StoreFolder.numberOf(name.replace(StoreFolder.TORN_SUFFIX, ""));
    boolean isTable = name.endsWith(".sst");
    long shown = limit != null ? limit : entries ? Long.MAX_VALUE : 5;
    if (name.startsWith("MANIFEST") && !isTable) {
      if (entries) {
        throw new ToolException("a manifest has no entries; name a table or a log");
      }
      print(ManifestParts.of(disk, file));
    } else if (!isTable && number < 0) {
      throw new ToolException(
          file + " is not named as a table (.sst), a log (000001.log) or a MANIFEST");
    } else if (!entries) {
      print(isTable ? TableParts.of(disk, file, shown) : LogParts.of(disk, file, number, shown));
    } else if (isTable) {
      new EntryList(terminal, json, keys, shown).ofTable(disk, file);
    } else {
      new EntryList(terminal, json, keys, shown).ofLog(disk, file, number);
    }
    return ExitStatus.DONE;
  }

  private void print(Layout layout) {
    json.print(terminal, layout::addTo);
    layout.requireIntact();
  }
}
