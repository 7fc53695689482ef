package io.bloomery.internal.schedule;

import io.bloomery.internal.compaction.CompactionPicker;
import io.bloomery.internal.compaction.GarbageSurvey;
import io.bloomery.internal.compaction.MergeRule;
import io.bloomery.internal.compaction.Shape;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.View;
import java.util.function.Predicate;

/** Shows the {@link MergeRule} a store as it is now. It may read blocks, and takes no lock. */
final class Planner {
  private final StoreParts store;
  private final GarbageSurvey survey = new GarbageSurvey();

  Planner(StoreParts store) {
    this.store = store;
  }

  /** Returns whether a picker for {@code tree} can be had without reading. */
  boolean knows(Tree tree) {
    return survey.isUpToDate(tree);
  }

  /** Returns the picker for the runs that are newer than any that a running merge has taken. */
  CompactionPicker picker(
      Tree tree, Retention retention, Predicate<Table> isTaken, boolean isAtRest) {
    int free = 0;
    while (free < tree.runCount() && tree.run(free).tables().stream().noneMatch(isTaken)) {
      free++;
    }
    return new CompactionPicker(survey.shapeOf(tree, retention), rule(retention, isAtRest), free);
  }

  /** Returns a picker that reads nothing, for a store at rest in which no merge runs. */
  CompactionPicker blindPicker(Tree tree, Retention retention) {
    return new CompactionPicker(Shape.of(tree), rule(retention, true), tree.runCount());
  }

  boolean isWorthFlushing(View view, boolean isAtRest) {
    MergeRule rule = rule(store.timeline().retention(), isAtRest);
    return rule.isWorthFlushing(survey.factsOf(view.active(), view.tree(), rule));
  }

  void close() {
    survey.clear();
  }

  private MergeRule rule(Retention retention, boolean isAtRest) {
    return new MergeRule(
        store.options().memtableBytes(), store.options().tableBytes(), retention, isAtRest);
  }
}
