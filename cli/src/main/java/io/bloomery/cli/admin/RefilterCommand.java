package io.bloomery.cli.admin;

import io.bloomery.Store;
import io.bloomery.cli.flags.FilterFlags;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import io.bloomery.internal.engine.ToolDoor;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Gives existing tables the store's filter policy and prefix rule, or new ones. */
@Command(
    name = "refilter",
    description = "Give every table the store's filter policy, or a new one, without a merge.",
    footer = {"", "Example: bloomery refilter words --ribbon 10"})
public final class RefilterCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;
  @Mixin FilterFlags flags;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  public RefilterCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Stats before;
    Stats after;
    PrefixRule rule;
    try (Store store = folder.openToChange(flags.toOptions().autoCompaction(false).build())) {
      before = store.stats();
      store.rebuildFilters();
      after = store.stats();
      rule = ToolDoor.settingsOf(store).prefixes();
    }
    Set<String> old =
        before.tableStats().stream().map(TableStats::fileName).collect(Collectors.toSet());
    long rewritten =
        after.tableStats().stream().filter(table -> !old.contains(table.fileName())).count();
    json.print(terminal, result -> describe(result, after, rewritten, rule));
    return ExitStatus.DONE;
  }

  private static void describe(Result result, Stats stats, long rewritten, PrefixRule rule) {
    String tables = result.count("tables", stats.tables(), "table");
    result.say(
        "Rewrote %s of %s. The filters take %s.",
        result.count("tablesRewritten", rewritten),
        tables,
        result.size("filterBytes", stats.filterBytes()));
    String prefixes = PrefixRules.describe(result, rule);
    if (!rule.equals(PrefixRule.NONE)) {
      result.say("Prefix rule: %s.", prefixes);
    }
  }
}
