package io.bloomery.internal.read;

import io.bloomery.internal.budget.FilterLoader;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.table.TableTraffic;
import java.util.function.LongSupplier;

/**
 * Hands each lookup its observer. The store's totals count them all, but only a random few tell the
 * tables of their rejections, because that costs more than the filter probe itself.
 */
public final class Sampler {

  private final CountingObserver counting;
  private final CountingObserver sampling;
  private final FilterLoader filters;
  private final LongSupplier random;

  public Sampler(Counters counters, LongSupplier random, FilterLoader filters) {
    this.random = random;
    this.counting = new CountingObserver(counters, false);
    this.sampling = new CountingObserver(counters, true);
    this.filters = filters;
  }

  public CountingObserver next() {
    return observer(isSample(draw(), 0));
  }

  /** One draw serves a whole batch. */
  public long draw() {
    return random.getAsLong();
  }

  public static boolean isSample(long draw, int index) {
    return ((draw + index) & (TableTraffic.SAMPLE_ONE_IN - 1)) == 0;
  }

  public CountingObserver observer(boolean isSample) {
    if (!isSample) {
      return counting;
    }
    filters.countSample();
    return sampling;
  }
}
