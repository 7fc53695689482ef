package io.bloomery.internal.compaction;

import io.bloomery.internal.budget.FilterLoader;
import io.bloomery.internal.budget.RangeFilterBuilder;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.version.Health;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.Timeline;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.VersionSet;
import io.bloomery.internal.version.View;
import io.bloomery.options.FilterPolicy;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes a new tree or filter policy durable, and shows it to readers with the filters to match. */
public record Installer(
    VersionSet versions, Timeline timeline, FilterLoader filters, Health health) {
  /**
   * Applies {@code edit} to the tree as it is now. Returns false, with nothing changed, if the
   * clock has gone back so far that rows which were pruned under {@code retention} are live again.
   *
   * @param flushed the memtable whose entries the edit adds, if it is a flush
   */
  public boolean install(
      UnaryOperator<Tree> edit, @Nullable Memtable flushed, Retention retention) {
    // Held past the lock, so that no flush waits while this thread deletes the replaced files.
    View before = versions.retainLastView();
    try (VersionSet.Change change = versions.beginChange()) {
      if (!timeline.allows(retention)) {
        return false;
      }
      Tree next = edit.apply(tree());
      RangeFilterBuilder.passOnNeed(tree(), next);
      withFiltersFor(next, policy(), () -> change.setTree(next, flushed));
    } finally {
      before.release();
    }
    filters.grow();
    return true;
  }

  public void setFilterPolicy(FilterPolicy policy) {
    try (VersionSet.Change change = versions.beginChange()) {
      health.checkWritable();
      withFiltersFor(tree(), policy, () -> change.setFilterPolicy(policy));
      tree().tables().forEach(table -> table.rangeFilter().forgetFailures());
    }
    filters.grow();
  }

  private void withFiltersFor(Tree tree, FilterPolicy policy, Runnable change) {
    try {
      filters.prepare(tree, policy);
      change.run();
    } finally {
      filters.settle(tree(), policy());
    }
  }

  private Tree tree() {
    return versions.lastView().tree();
  }

  private FilterPolicy policy() {
    return versions.settings().filter();
  }
}
