package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

import io.bloomery.benchmarks.engine.Scan;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * Does a scan step through every old version of a key? A flush drops those versions, so the scan is
 * timed at ten points, lest the only one fall just after a flush.
 */
record RewrittenKey(Scale scale) implements Script {
  private static final int KEYS = 10;
  private static final int HOT = 5;
  private static final int POINTS = 10;

  /** The median nanoseconds of a scan in both stores, at one point. */
  private record Timing(double calm, double rewritten) {
    double ratio() {
      return rewritten / calm;
    }
  }

  private record Round(List<Timing> forwards, List<Timing> backwards) {}

  private static final class Row {
    final byte[] key = new byte[Rows.KEY_BYTES];
    final byte[] value = new byte[Rows.VALUE_BYTES];
  }

  private int rewritesAPoint() {
    return scale.of(120_000) / POINTS;
  }

  @Override
  public String method() {
    return "Two stores hold the same ten keys, and in one of them a key is rewritten "
        + count((long) POINTS * rewritesAPoint())
        + " times. A scan of the ten is timed in both after each tenth of the rewrites, since a"
        + " flush may drop the old versions at any point. A time is the median of "
        + scale.timing().toMillis()
        + " ms of scans, each with its open, its checks and its close.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    // The first round only warms up.
    measure(opener);
    Round round = measure(opener);
    report(round.forwards(), figures.under("Forwards"));
    report(round.backwards(), figures.under("Backwards"));
  }

  private Round measure(Opener opener) {
    try (ScratchStore calm = opener.open();
        ScratchStore busy = opener.open()) {
      new Caller(calm.engine(), Data.ASCENDING).load(KEYS);
      Caller writer = new Caller(busy.engine(), Data.ASCENDING);
      writer.load(KEYS);
      Round round = new Round(new ArrayList<>(), new ArrayList<>());
      long version = HOT;
      for (int point = 0; point < POINTS; point++) {
        for (int i = 0; i < rewritesAPoint(); i++) {
          writer.put(HOT, ++version);
        }
        KeyRange all = KeyRange.all();
        round.forwards().add(new Timing(time(calm, all, HOT), time(busy, all, version)));
        KeyRange back = all.reversed();
        round.backwards().add(new Timing(time(calm, back, HOT), time(busy, back, version)));
      }
      return round;
    }
  }

  private double time(ScratchStore store, KeyRange range, long hotValue) {
    List<Row> expected = expected(range, hotValue);
    Row buffers = new Row();
    Histogram nanos = new Histogram(3);
    long first = System.nanoTime();
    do {
      long start = System.nanoTime();
      try (Scan scan = store.engine().scan(range)) {
        if (!yieldsJust(scan, expected, buffers)) {
          throw new IllegalStateException("a scan did not find the ten rows as they were last put");
        }
      }
      nanos.recordValue(System.nanoTime() - start);
    } while (System.nanoTime() - first < scale.timing().toNanos());
    return nanos.getValueAtPercentile(50);
  }

  /** Made beforehand, since making them would be a large part of a calm scan's time. */
  private static List<Row> expected(KeyRange range, long hotValue) {
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < KEYS; i++) {
      int number = range.isReversed() ? KEYS - 1 - i : i;
      Row row = new Row();
      Data.ASCENDING.key(number, row.key);
      Data.ASCENDING.value(number == HOT ? hotValue : number, row.value);
      rows.add(row);
    }
    return rows;
  }

  private static boolean yieldsJust(Scan scan, List<Row> expected, Row buffers) {
    for (Row row : expected) {
      if (!scan.next()
          || !Arrays.equals(scan.key(buffers.key), row.key)
          || !Arrays.equals(scan.value(buffers.value), row.value)) {
        return false;
      }
    }
    return !scan.next();
  }

  private static void report(List<Timing> points, Figures figures) {
    Timing last = points.get(points.size() - 1);
    double worst = points.stream().mapToDouble(Timing::ratio).max().orElseThrow();
    figures.put("Rewritten ÷ calm, at the end (target: at most 10)", last.ratio());
    figures.put("Rewritten ÷ calm, at the worst point", worst);
    figures.put("Calm scan at the end, µs", last.calm() / 1e3);
    figures.put("Rewritten scan at the end, µs", last.rewritten() / 1e3);
  }
}
