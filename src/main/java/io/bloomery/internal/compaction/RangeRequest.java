package io.bloomery.internal.compaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.compaction.Compaction.Reason;
import io.bloomery.internal.compaction.Shape.Window;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Plans what {@code compactRange} asks for, in two jobs. A table that is merged down must take
 * along all that lies under it. So first the tables that reach past the range are cut at its ends.
 */
public record RangeRequest(KeyRange range) {
  /** Returns the plans that cut tables. Those of the oldest run can stay whole. */
  public List<Compaction> cuts(Tree tree) {
    byte[] from = range.lowerBound();
    byte[] until = range.upperBound();
    List<byte[]> ends = Stream.of(from, until).filter(Objects::nonNull).toList();
    List<Compaction> plans = new ArrayList<>();
    for (int run = 0; run < tree.runCount() - 1 && !Arrays.equals(from, until); run++) {
      for (Table table : tree.run(run).overlapping(from, until)) {
        if (Bytes.compare(table.smallestKey(), from) < 0
            || (until != null && Bytes.compare(table.largestKey(), until) >= 0)) {
          plans.add(Compaction.inPlace(Reason.REQUEST, table, tree).cutAt(ends));
        }
      }
    }
    return plans;
  }

  /** Returns the merge that takes the range to the oldest run, if any table overlaps it. */
  public List<Compaction> merge(Tree tree) {
    byte[] from = range.lowerBound();
    byte[] until = range.upperBound();
    List<TableFacts> inputs = new ArrayList<>();
    for (int run = 0; run < tree.runCount() && !Arrays.equals(from, until); run++) {
      for (Table table : tree.run(run).overlapping(from, until)) {
        inputs.add(TableFacts.of(table, run, 0));
        from = Bytes.min(from, table.smallestKey());
        until = until == null ? null : Bytes.max(until, Bytes.successor(table.largestKey()));
      }
    }
    Window all = new Window(0, tree.runCount() - 1);
    return inputs.isEmpty() ? List.of() : List.of(new Compaction(Reason.REQUEST, all, inputs));
  }
}
