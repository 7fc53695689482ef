package io.bloomery.internal.schedule;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.compaction.Compaction;
import io.bloomery.internal.compaction.Subcompactions;
import io.bloomery.internal.compaction.TablePipeline;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.metrics.StoreEvent;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.write.DiskReserve;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out some plans that share no table: writes their tables, and installs all at once. */
final class CompactionJob {
  /** The keys of one plan that one thread merges, and the tables that it has made of them. */
  private record Piece(int plan, KeyRange keys, List<Table> made) {}

  private final StoreParts store;
  private final List<Compaction> plans;
  private final Tree tree;
  private final DiskReserve.Use use;
  private final SharedSteps.Help help;
  private final Runnable beforeStep;

  /** The tables that each plan reads. */
  private final List<List<Table>> inputs;

  /**
   * @param tree the one that the plans were made for
   * @param use limits their room
   * @param beforeStep may throw, to cut the job short
   */
  CompactionJob(
      StoreParts store,
      List<Compaction> plans,
      Tree tree,
      DiskReserve.Use use,
      SharedSteps.Help help,
      Runnable beforeStep) {
    this.help = help;
    this.beforeStep = beforeStep;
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
   * Returns the runs of the plans' windows, which the caller must claim. Their tables then stay
   * where they are, and open without being retained.
   */
  List<SortedRun> runs() {
    return plans.stream()
        .map(Compaction::window)
        .flatMap(window -> tree.runs().subList(window.newest(), window.oldest() + 1).stream())
        .distinct()
        .toList();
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
    List<StoreEvent.@Nullable Merge> events = new ArrayList<>();
    for (int i = 0; i < plans.size(); i++) {
      events.add(store.events().beginMerge());
    }
    List<Piece> pieces = IntStream.range(0, plans.size()).boxed().flatMap(this::piecesOf).toList();
    List<List<Table>> outputs =
        Stream.<List<Table>>generate(ArrayList::new).limit(plans.size()).toList();
    try {
      new SharedSteps(
              pieces.stream().<Runnable>map(piece -> () -> write(piece, retention)).toList())
          .run(pieces.size() > plans.size() ? help : SharedSteps.Help.NONE);
      pieces.forEach(piece -> outputs.get(piece.plan).addAll(piece.made));
      if (!store.installer().install(now -> applyTo(now, outputs), null, retention)) {
        return false;
      }
    } finally {
      for (int i = 0; i < pieces.size(); i++) {
        store.versions().letGo(pieces.get(i).made);
      }
    }
    for (int i = 0; i < plans.size(); i++) {
      report(plans.get(i), inputs.get(i), outputs.get(i), events.get(i));
    }
    return true;
  }

  private Stream<Piece> piecesOf(int plan) {
    List<KeyRange> ranges =
        plans.get(plan).writesTables()
            ? Subcompactions.of(inputs.get(plan), tableBytes(plan))
            : List.of();
    return ranges.stream().map(range -> new Piece(plan, range, new ArrayList<>()));
  }

  /** A table that only gets a new filter stays one table. */
  private long tableBytes(int plan) {
    return plans.get(plan).reason() == Compaction.Reason.NEW_FILTERS
        ? Long.MAX_VALUE
        : store.options().tableBytes();
  }

  private void write(Piece piece, Retention retention) {
    Compaction plan = plans.get(piece.plan);
    store
        .pipeline()
        .guardedBy(file -> store.reserve().guard(file, use))
        .write(
            plan.read(tree, piece.keys, retention, beforeStep),
            new TablePipeline.Cuts(tableBytes(piece.plan), plan.cutKeys()),
            piece.made);
  }

  private Tree applyTo(Tree now, List<List<Table>> outputs) {
    Map<SortedRun, List<Table>> added = new HashMap<>();
    for (int i = 0; i < plans.size(); i++) {
      Compaction plan = plans.get(i);
      added
          .computeIfAbsent(tree.run(plan.window().oldest()), run -> new ArrayList<>())
          .addAll(plan.reason() == Compaction.Reason.MOVE ? inputs.get(i) : outputs.get(i));
    }
    return now.withCompacted(inputs(), added);
  }

  private void report(
      Compaction plan, List<Table> read, List<Table> written, StoreEvent.@Nullable Merge event) {
    Counters counters = store.counters();
    counters.addWork(plan.reason().words());
    if (plan.reason() != Compaction.Reason.NEW_FILTERS) {
      counters.add(Figure.COMPACTIONS, 1);
      counters.add(Figure.COMPACTION_BYTES_READ, plan.writesTables() ? plan.inputBytes() : 0);
      counters.add(Figure.COMPACTION_BYTES_WRITTEN, Tree.fileBytes(written));
    }
    store.events().endMerge(event, plan.reason().words(), read, written);
    store.listener().merged(plan, read, written);
    Diagnostics.debug(
        () ->
            "compacted %s, for this reason: %s"
                .formatted(read.stream().map(Table::path).toList(), plan.reason().words()));
  }
}
