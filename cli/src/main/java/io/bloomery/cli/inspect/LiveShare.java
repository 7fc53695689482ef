package io.bloomery.cli.inspect;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.stats.Explanation;
import io.bloomery.stats.TableStats;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Estimates how much of the tables a get could still return. Space amplification is one over that
 * share.
 */
final class LiveShare {
  private static final int BLOCKS = 128;
  private static final int ENTRIES = 4096;

  private LiveShare() {}

  /** Returns NaN for a store with no data block. */
  static double of(Inspection store) {
    List<SampledBlock> blocks = SampledBlock.from(store.tree().tables(), BLOCKS);
    Random random = new Random(1);
    double live = 0;
    for (SampledBlock block : blocks) {
      List<Entry> entries = new ArrayList<>(block.entries());
      Collections.shuffle(entries, random);
      double sampledBytes = 0;
      double liveBytes = 0;
      for (Entry entry : entries.subList(0, Math.min(entries.size(), ENTRIES / blocks.size()))) {
        sampledBytes += entry.encodedLength();
        liveBytes += isLive(store, block.table(), entry) ? entry.encodedLength() : 0;
      }
      live += block.weight() * (liveBytes / sampledBytes);
    }
    return live / blocks.stream().mapToDouble(SampledBlock::weight).sum();
  }

  private static boolean isLive(Inspection store, Table table, Entry entry) {
    byte[] key = entry.key();
    List<Explanation.Step> steps = store.explain(key).steps();
    Explanation.Step answer = steps.get(steps.size() - 1);
    TableStats place = answer.table();
    return answer.outcome() == Explanation.Outcome.FOUND
        && place != null
        && store.table(place).equals(table)
        && requireNonNull(table.find(key, KeyHash.of(key), Entry.NEWEST, BlockObserver.NONE, null))
                .sequence()
            == entry.sequence();
  }
}
