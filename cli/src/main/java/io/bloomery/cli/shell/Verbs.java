package io.bloomery.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.Store;
import io.bloomery.cli.admin.Shape;
import io.bloomery.cli.data.DeleteCommand;
import io.bloomery.cli.data.GetCommand;
import io.bloomery.cli.data.PutCommand;
import io.bloomery.cli.data.ScanCommand;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.KeyspaceFlags;
import io.bloomery.cli.inspect.ExplainRequest;
import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.inspect.KeyspacesRequest;
import io.bloomery.cli.inspect.StatsRequest;
import io.bloomery.cli.inspect.TreePicture;
import io.bloomery.cli.scratch.WorkOnCue;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The shell's commands. After each one, the store does the flushes and merges that have become due.
 */
final class Verbs {
  /**
   * One command.
   *
   * @param request makes what picocli fills with the command's arguments
   */
  private record Verb<T>(String about, Supplier<T> request, Consumer<T> action) {}

  private final Map<String, Verb<?>> verbs = new LinkedHashMap<>();
  private final Store store;
  private final Path folder;
  private final KeyspaceFlags keyspace;
  private final WorkOnCue work;
  private final Terminal terminal;

  /** What each explanation added to the store's counters. */
  private final List<Stats> explained = new ArrayList<>();

  private boolean hasExited;

  Verbs(Store store, Path folder, KeyspaceFlags keyspace, WorkOnCue work, Terminal terminal) {
    this.store = store;
    this.folder = folder;
    this.keyspace = keyspace;
    this.work = work;
    this.terminal = terminal;
    add(
        "put",
        "Set a key's value: put KEY VALUE [--ttl 10s]",
        PutCommand.Request::new,
        put -> store.write(put.toBatch()));
    add(
        "get",
        "Print a key's value: get KEY",
        GetCommand.Request::new,
        get -> get.run(store, terminal));
    add(
        "delete",
        "Delete a key, or all with a prefix: delete KEY, delete --prefix P",
        DeleteCommand.Request::new,
        delete -> store.write(delete.toBatch()));
    add(
        "scan",
        "Print rows in order: scan [--prefix P] [--limit N]",
        ScanCommand.Request::new,
        scan -> scan.run(store, terminal));
    add(
        "keyspaces",
        "List the keyspaces, each with its size",
        () -> new KeyspacesRequest(terminal),
        keyspaces -> keyspaces.run(inspection()));
    add(
        "fill",
        "Add generated rows: fill N",
        Fill::new,
        fill -> terminal.print(fill.run(store, work)));
    add(
        "flush",
        "Write the memtable to a table",
        JsonFlag::new,
        json -> reshape(store::flush, json));
    add(
        "compact",
        "Merge all tables into one sorted run",
        JsonFlag::new,
        json -> reshape(store::compact, json));
    add(
        "tree",
        "Draw the memtable and the runs",
        Object::new,
        none -> terminal.print(TreePicture.of(inspection())));
    add(
        "explain",
        "Show a lookup table by table: explain KEY, explain --from A --to B",
        () -> new ExplainRequest(terminal),
        this::explain);
    add(
        "stats",
        "Show the store's figures",
        () -> new StatsRequest(terminal),
        stats -> stats.run(inspection(), statsWithoutExplanations()));
    add("help", "List the commands. Each also takes --help", Object::new, none -> help());
    add("exit", "Leave the shell", Object::new, none -> hasExited = true);
    add("quit", "The same", Object::new, none -> hasExited = true);
  }

  private <T> void add(String name, String about, Supplier<T> request, Consumer<T> action) {
    verbs.put(name, new Verb<>(about, request, action));
  }

  private Inspection inspection() {
    return new Inspection(store, folder);
  }

  private void explain(ExplainRequest request) {
    Stats before = store.stats();
    request.run(inspection());
    explained.add(store.stats().minus(before));
  }

  /** An explanation asks range filters that the store does not have, which must not count. */
  private Stats statsWithoutExplanations() {
    return explained.stream().reduce(store.stats(), Stats::minus);
  }

  private void reshape(Runnable change, JsonFlag json) {
    change.run();
    Shape.print(store.stats(), json, terminal);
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
    Stats before = store.stats();
    run(name, verb, words.subList(1, words.size()));
    boolean wasAskedFor = name.equals("flush") || name.equals("compact");
    Stats since = wasAskedFor ? store.stats() : before;
    work.tick();
    work.catchUp();
    tellOfWork(store.stats().minus(since));
    if (store.stats().rangeFilterBytes() > before.rangeFilterBytes()) {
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

  private void tellOfWork(Stats done) {
    List<String> jobs = new ArrayList<>();
    if (done.flushes() > 0) {
      jobs.add("flushed " + Figures.count(done.flushes(), "memtable"));
    }
    if (done.compactions() > 0) {
      jobs.add("ran " + Figures.count(done.compactions(), "merge"));
    }
    if (!jobs.isEmpty()) {
      terminal.print(
          Terminal.Tone.QUIET,
          "(The store %s by itself. It has %s.)"
              .formatted(
                  String.join(" and ", jobs),
                  Figures.count(store.stats().sortedRuns(), "sorted run")));
    }
  }
}
