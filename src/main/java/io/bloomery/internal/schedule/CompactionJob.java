package io.bloomery.internal.schedule;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.compaction.Compaction;
import io.bloomery.internal.compaction.TablePipeline;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.write.DiskReserve;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Carries out some plans that share no table: writes their tables, and installs all at once. */
final class CompactionJob {
  private final StoreParts store;
  private final List<Compaction> plans;
  private final Tree tree;
  private final DiskReserve.Use use;

  /** The tables that each plan reads. */
  private final List<List<Table>> inputs;

  /** {@code tree} is the one that the plans were made for. {@code use} limits their room. */
  CompactionJob(StoreParts store, List<Compaction> plans, Tree tree, DiskReserve.Use use) {
    this.use = use;
    this.store = store;
    this.plans = plans;
    this.tree = tree;
    this.inputs = plans.stream().map(plan -> plan.inputsIn(tree).tables()).toList();
  }

  Set<Table> inputs() {
    return inputs.stream().flatMap(List::stream).collect(Collectors.toUnmodifiableSet());
  }

  /**
   * Returns all the tables of the plans' windows, which the caller must claim. They then stay in
   * their runs, and open without being retained.
   */
  Set<Table> toClaim() {
    return plans.stream()
        .map(Compaction::window)
        .distinct()
        .flatMap(window -> tree.runs().subList(window.newest(), window.oldest() + 1).stream())
        .flatMap(run -> run.tables().stream())
        .collect(Collectors.toUnmodifiableSet());
  }

  /** Returns false, with nothing changed, if the plans must be picked again. */
  boolean run(Retention retention) {
    // With its expired rows, a table that was to shrink may no longer fit.
    return tryRun(retention)
        || (plans.get(0).reason() != Compaction.Reason.NO_ROOM
            && tryRun(retention.keepingExpired()));
  }

  /** Returns false, with nothing changed, if the clock went back past rows that were left out. */
  private boolean tryRun(Retention retention) {
    List<Table> made = new ArrayList<>();
    List<List<Table>> outputs = new ArrayList<>();
    try {
      for (Compaction plan : plans) {
        outputs.add(plan.writesTables() ? write(plan, retention, made) : List.of());
      }
      if (!store.installer().install(now -> applyTo(now, outputs), null, retention)) {
        return false;
      }
    } finally {
      store.versions().letGo(made);
    }
    for (int i = 0; i < plans.size(); i++) {
      report(plans.get(i), inputs.get(i), outputs.get(i));
    }
    return true;
  }

  private List<Table> write(Compaction plan, Retention retention, List<Table> made) {
    TablePipeline.Cuts cuts =
        plan.reason() == Compaction.Reason.NEW_FILTERS
            ? TablePipeline.Cuts.NONE
            : new TablePipeline.Cuts(store.options().tableBytes(), plan.cutKeys());
    return store
        .pipeline()
        .guardedBy(file -> store.reserve().guard(file, use))
        .write(plan.read(tree, retention, store.health()), cuts, made);
  }

  private Tree applyTo(Tree now, List<List<Table>> outputs) {
    Map<Table, List<Table>> added = new HashMap<>();
    for (int i = 0; i < plans.size(); i++) {
      Compaction plan = plans.get(i);
      added
          .computeIfAbsent(tree.run(plan.window().oldest()).table(0), run -> new ArrayList<>())
          .addAll(plan.reason() == Compaction.Reason.MOVE ? inputs.get(i) : outputs.get(i));
    }
    return now.withCompacted(inputs(), added);
  }

  private void report(Compaction plan, List<Table> read, List<Table> written) {
    Counters counters = store.counters();
    counters.addWork(plan.reason().words());
    if (plan.reason() != Compaction.Reason.NEW_FILTERS) {
      counters.add(Figure.COMPACTIONS, 1);
      counters.add(Figure.COMPACTION_BYTES_READ, plan.writesTables() ? plan.inputBytes() : 0);
      counters.add(Figure.COMPACTION_BYTES_WRITTEN, Tree.fileBytes(written));
    }
    Diagnostics.debug(
        () ->
            "compacted %s, for this reason: %s"
                .formatted(read.stream().map(Table::path).toList(), plan.reason().words()));
  }
}
