package io.bloomery.internal.read;

import static java.util.Objects.requireNonNullElse;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.metrics.TableFigures;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import io.bloomery.stats.Explanation;
import io.bloomery.stats.Explanation.Outcome;
import io.bloomery.stats.TableStats;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes down the steps of one get. */
final class Explainer implements LookupObserver {
  private final Tree tree;
  private final byte[] key;
  private final boolean useFilters;
  private final ReadPoint readPoint;
  private final List<Explanation.Step> steps = new ArrayList<>();
  private final List<Explanation.Block> blocks = new ArrayList<>();
  private int run;

  /** The live entry that a table gave, with its value. */
  private @Nullable Entry loaded;

  private record Block(long offset, int size, boolean fromCache) implements Explanation.Block {}

  private record Step(@Nullable TableStats table, Outcome outcome, List<Explanation.Block> blocks)
      implements Explanation.Step {}

  private record Result(@Nullable Entry live, List<Explanation.Step> steps) implements Explanation {
    @Override
    public byte @Nullable [] value() {
      return live == null ? null : live.value();
    }

    @Override
    public String toString() {
      return steps.toString();
    }
  }

  Explainer(Tree tree, byte[] key, boolean useFilters, ReadPoint readPoint) {
    this.tree = tree;
    this.key = key;
    this.useFilters = useFilters;
    this.readPoint = readPoint;
  }

  Explanation explanationOf(@Nullable Entry found) {
    return new Result(
        found != null && readPoint.isLive(found) ? requireNonNullElse(loaded, found) : null,
        List.copyOf(steps));
  }

  @Override
  public void skipped(Memtable memtable) {
    addStep(null, memtable.isEmpty() ? Outcome.OUT_OF_RANGE : Outcome.REJECTED_BY_FILTER);
  }

  @Override
  public void searched(Memtable memtable, @Nullable Entry found) {
    addStep(null, outcomeOf(useFilters, found));
  }

  @Override
  public void searched(Table table, boolean filtered, @Nullable Entry found) {
    Outcome outcome = outcomeOf(filtered, found);
    loaded = found != null && outcome == Outcome.FOUND ? found.loaded() : null;
    addStep(table, outcome);
  }

  @Override
  public void covered(Memtable memtable) {
    addStep(null, Outcome.DELETED);
  }

  @Override
  public void covered(Table table) {
    addStep(table, Outcome.DELETED);
  }

  @Override
  public void outOfRange(SortedRun sortedRun) {
    addStep(sortedRun.tableNear(key), Outcome.OUT_OF_RANGE);
  }

  @Override
  public void rejected(Table table) {
    addStep(table, Outcome.REJECTED_BY_FILTER);
  }

  @Override
  public void fetched(Table table, int block, boolean fromCache) {
    blocks.add(new Block(table.index().offset(block), table.index().size(block), fromCache));
  }

  @Override
  public void finished(int rejections) {}

  private Outcome outcomeOf(boolean filtered, @Nullable Entry found) {
    if (found == null) {
      return filtered ? Outcome.FALSE_POSITIVE : Outcome.NO_FILTER;
    }
    if (found.isDeletion()) {
      return Outcome.DELETED;
    }
    return readPoint.isLive(found) ? Outcome.FOUND : Outcome.EXPIRED;
  }

  /** A get makes one step for each run, so counting them tells which run a table is in. */
  private void addStep(@Nullable Table table, Outcome outcome) {
    TableStats figures = null;
    if (table != null) {
      figures = TableFigures.of(table, tree.run(run).level(), run);
      run++;
    }
    steps.add(new Step(figures, outcome, List.copyOf(blocks)));
    blocks.clear();
  }
}
