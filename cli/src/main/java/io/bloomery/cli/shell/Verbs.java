package io.bloomery.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.admin.Shape;
import io.bloomery.cli.data.DeleteCommand;
import io.bloomery.cli.data.GetCommand;
import io.bloomery.cli.data.PutCommand;
import io.bloomery.cli.data.ScanCommand;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.KeyspaceFlags;
import io.bloomery.cli.inspect.EntriesRequest;
import io.bloomery.cli.inspect.ExplainRequest;
import io.bloomery.cli.inspect.KeyspacesRequest;
import io.bloomery.cli.inspect.StatsRequest;
import io.bloomery.cli.inspect.TreePicture;
import io.bloomery.cli.inspect.WorkLog;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.options.Options;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The shell's commands. After each one, the store does the flushes and merges that have become due.
 */
final class Verbs implements AutoCloseable {
  /**
   * One command.
   *
   * @param request makes what picocli fills with the command's arguments
   */
  private record Verb<T>(String about, Supplier<T> request, Consumer<T> action) {}

  /** The arguments of {@code get}, which here can read from a snapshot. */
  private static final class Get extends Snapshots.Flag {
    @Mixin GetCommand.Request request;
  }

  private static final class Scan extends Snapshots.Flag {
    @Mixin ScanCommand.Request request;
  }

  private final Map<String, Verb<?>> verbs = new LinkedHashMap<>();
  private final WorkLog log = new WorkLog();
  private final Supplier<OpenStore> opener;
  private final KeyspaceFlags keyspace;
  private final Terminal terminal;
  private OpenStore open;
  private boolean hasExited;

  Verbs(Path folder, Options.Builder options, KeyspaceFlags keyspace, Terminal terminal) {
    this.keyspace = keyspace;
    this.terminal = terminal;
    opener = () -> new OpenStore(folder, options, log);
    open = opener.get();
    add(
        "put",
        "Set a key's value: put KEY VALUE [--ttl 10s]",
        PutCommand.Request::new,
        put -> open.store.write(put.toBatch()));
    add(
        "get",
        "Print a key's value: get KEY [--snapshot NAME]",
        Get::new,
        get -> get.request.run(open.snapshots.reader(get), terminal));
    add(
        "delete",
        "Delete a key, or all with a prefix: delete KEY, delete --prefix P",
        DeleteCommand.Request::new,
        delete -> open.store.write(delete.toBatch()));
    add(
        "scan",
        "Print rows in order: scan [--prefix P] [--limit N] [--snapshot NAME]",
        Scan::new,
        scan -> scan.request.run(open.snapshots.reader(scan), terminal));
    add(
        "keyspaces",
        "List the keyspaces, each with its size",
        () -> new KeyspacesRequest(terminal),
        keyspaces -> keyspaces.run(open.inspect()));
    add(
        "fill",
        "Add generated rows: fill N",
        Fill::new,
        fill -> terminal.print(fill.run(open.store, open.work)));
    add(
        "flush",
        "Write the memtable to a table",
        JsonFlag::new,
        json -> reshape(open.store::flush, json));
    add(
        "compact",
        "Merge all tables into one sorted run",
        JsonFlag::new,
        json -> reshape(open.store::compact, json));
    add(
        "tree",
        "Draw the memtable and the sorted runs, newest first",
        Object::new,
        none -> terminal.print(TreePicture.of(open.inspect())));
    add(
        "entries",
        "List every stored version, and where it lies: entries [KEY] [--prefix P]",
        () -> new EntriesRequest(terminal),
        entries -> entries.run(open.inspect(), open.snapshots.readers()));
    add(
        "snapshot",
        "Keep this moment to read later: snapshot [NAME] [--close]",
        Snapshots.Request::new,
        snapshot -> terminal.print(open.snapshots.run(snapshot)));
    add(
        "crash",
        "Drop the store as a kill would, and replay its log",
        Object::new,
        none -> crash());
    add(
        "explain",
        "Show a lookup table by table: explain KEY, explain --from A --to B",
        () -> new ExplainRequest(terminal),
        explain -> open.explain(explain::run));
    add(
        "stats",
        "Show the store's figures",
        () -> new StatsRequest(terminal),
        stats -> stats.run(open.inspect(), open.statsWithoutExplanations()));
    add("help", "List the commands. Each also takes --help", Object::new, none -> help());
    add("exit", "Leave the shell", Object::new, none -> hasExited = true);
    add("quit", "The same", Object::new, none -> hasExited = true);
  }

  private <T> void add(String name, String about, Supplier<T> request, Consumer<T> action) {
    verbs.put(name, new Verb<>(about, request, action));
  }

  private void crash() {
    hasExited = true; // Unless the store opens again.
    open = new Crash(terminal).run(open, opener);
    hasExited = false;
  }

  private void reshape(Runnable change, JsonFlag json) {
    change.run();
    List<String> work = log.take();
    json.print(
        terminal,
        result -> {
          result.say(work);
          Shape.say(result, open.store.stats());
        });
  }

  private void help() {
    Columns columns = new Columns("ll");
    verbs.forEach((name, verb) -> columns.row(name, verb.about));
    terminal.print(columns.lines());
  }

  boolean hasExited() {
    return hasExited;
  }

  /** Returns a command's flags, or the commands if the name is empty. */
  Collection<String> wordsAfter(String name) {
    Verb<?> verb = verbs.get(name);
    return name.isEmpty()
        ? verbs.keySet()
        : verb == null
            ? List.of()
            : parser(name, verb.about, verb.request.get()).getCommandSpec().optionsMap().keySet();
  }

  void run(List<String> words) {
    if (words.isEmpty()) {
      return;
    }
    String name = words.get(0).toLowerCase(Locale.ROOT);
    Verb<?> verb = verbs.get(name);
    if (verb == null) {
      throw new ToolException(
          "unknown command '" + Escaping.brief(words.get(0).getBytes(UTF_8)) + "'; see 'help'");
    }
    long rangeFilterBytes = open.store.stats().rangeFilterBytes();
    try {
      run(name, verb, words.subList(1, words.size()));
      open.work.tick();
      open.work.catchUp();
    } finally {
      tellOfWork();
    }
    if (open.store.stats().rangeFilterBytes() > rangeFilterBytes) {
      terminal.print(Terminal.Tone.QUIET, "(Empty scans have earned a table its range filter.)");
    }
  }

  private <T> void run(String name, Verb<T> verb, List<String> arguments) {
    T request = verb.request.get();
    CommandLine parser = parser(name, verb.about, request);
    if (parser.parseArgs(arguments.toArray(String[]::new)).isUsageHelpRequested()) {
      parser.usage(terminal.rawWriter(), terminal.ansi());
    } else {
      KeyspaceFlags.resolve(parser.getCommandSpec(), keyspace);
      verb.action.accept(request);
    }
  }

  private static CommandLine parser(String name, String about, Object request) {
    CommandSpec spec =
        CommandSpec.forAnnotatedObjectLenient(request)
            .name(name)
            .addOption(
                OptionSpec.builder("--help")
                    .usageHelp(true)
                    .description("Show this help.")
                    .build());
    spec.usageMessage().description(about);
    return new CommandLine(spec)
        .setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false);
  }

  private void tellOfWork() {
    List<String> work = log.take();
    if (!work.isEmpty()) {
      terminal.print(Terminal.Tone.QUIET, "By itself, the store did this:");
      work.forEach(line -> terminal.print(Terminal.Tone.QUIET, "  " + line));
    }
  }

  /** A close merges runs that have piled up. */
  @Override
  public void close() {
    open.close();
    tellOfWork();
  }
}
