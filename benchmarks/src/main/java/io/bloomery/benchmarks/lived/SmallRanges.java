package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Does a get become slower with every range deletion that came before it? */
record SmallRanges(Scale scale) implements Script {
  private static final int TENTHS = 10;

  /** The last row of each group stays, so that no two ranges touch and could be joined. */
  private static final int GROUP_ROWS = 4;

  private int ranges() {
    return scale.of(100_000);
  }

  @Override
  public String method() {
    return count((long) ranges() * GROUP_ROWS)
        + " rows with ascending keys are loaded, flushed and left to settle. Then "
        + count(ranges())
        + " ranges of three rows are deleted in random order, each followed by a get of a key in"
        + " it, after a warm-up on a store that is thrown away. A run is stopped after "
        + scale.queueLimit().toSeconds()
        + " s, and **its figures then cover only the ranges that it finished**, which flatters an"
        + " engine whose cost grows. If the total time grows linearly, the last tenth takes as long"
        + " as the first.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, ranges()).boxed().toList());
    Collections.shuffle(order, new Random(1));
    try (ScratchStore warmUp = opener.open()) {
      work(loaded(warmUp), order, scale.queueLimit().dividedBy(10));
    }
    try (ScratchStore store = opener.open()) {
      Caller caller = loaded(store);
      long[] elapsed = work(caller, order, scale.queueLimit());
      int done = elapsed.length - 1;
      int tenth = done / TENTHS;
      double first = (double) elapsed[tenth];
      double last = (double) (elapsed[done] - elapsed[done - tenth]);
      figures.put("Last tenth ÷ first tenth (target: about 1)", last / first);
      figures.put("A deletion and its get in the first tenth, µs", first / tenth / 1e3);
      figures.put("A deletion and its get in the last tenth, µs", last / tenth / 1e3);
      figures.put("Ranges finished (higher is better)", done);
      figures.rate("Ranges", done, elapsed[done]);
      figures.tail("get", caller.getNanos());
      expectTheRest(caller, order.subList(0, done));
    }
  }

  private Caller loaded(ScratchStore store) {
    Caller caller = new Caller(store.engine(), Data.ASCENDING);
    caller.load(ranges() * GROUP_ROWS);
    store.settle(scale.quiet());
    return caller;
  }

  /** Returns, at each index, the nanoseconds that so many ranges took. */
  private static long[] work(Caller caller, List<Integer> order, Duration limit) {
    long[] elapsed = new long[order.size() + 1];
    int done = 0;
    long start = System.nanoTime();
    while (done < order.size() && (done < TENTHS || elapsed[done] < limit.toNanos())) {
      long from = (long) order.get(done) * GROUP_ROWS;
      caller.deleteRange(from, from + GROUP_ROWS - 1);
      caller.expectAbsent(from + 1);
      done++;
      elapsed[done] = System.nanoTime() - start;
    }
    return Arrays.copyOf(elapsed, done + 1);
  }

  private void expectTheRest(Caller caller, List<Integer> deleted) {
    BitSet live = new BitSet();
    live.set(0, ranges() * GROUP_ROWS);
    deleted.forEach(group -> live.clear(group * GROUP_ROWS, (group + 1) * GROUP_ROWS - 1));
    caller.expectOnly(live.cardinality(), row -> live.get(Math.toIntExact(row)));
  }
}
