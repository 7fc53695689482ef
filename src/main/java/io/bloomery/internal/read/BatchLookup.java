package io.bloomery.internal.read;

import static io.bloomery.internal.version.SortedRun.NONE;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.filter.TableFilter;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.table.RecentBlock;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Many gets at once. A sieve first takes out the keys that every filter rejects: they are absent,
 * in whatever order the filters are asked. {@link Lookup} then searches for the rest in key order,
 * which brings the keys of one block together.
 *
 * <p>The sieve works on one run at a time, and fetches that run's filter lines in a short loop of
 * their own, so that the processor waits for many at once.
 */
final class BatchLookup {

  private static final int SEARCHED = -1;

  private final Lookup lookup;
  private final ReadCompactionTrigger trigger;
  private final byte[][] keys;
  private final long[] hashes;
  private final Sampler sampler;
  private final long draw;

  /** For each key, how many filters have rejected it, or SEARCHED once it has left the sieve. */
  private final int[] rejections;

  /** The questions to the current run: which key, of which filter, and at what place in it. */
  private final int[] asked;

  private final TableFilter[] filters;
  private final int[] places;

  private final List<Integer> toSearch = new ArrayList<>();

  BatchLookup(Lookup lookup, Sampler sampler, ReadCompactionTrigger trigger, byte[][] keys) {
    this.trigger = trigger;
    this.lookup = lookup;
    this.keys = keys;
    this.hashes = new long[keys.length];
    this.sampler = sampler;
    this.draw = sampler.draw();
    this.asked = new int[keys.length];
    this.rejections = new int[keys.length];
    this.filters = new TableFilter[keys.length];
    this.places = new int[keys.length];
    for (int i = 0; i < keys.length; i++) {
      hashes[i] = KeyHash.of(keys[i]);
    }
  }

  List<byte @Nullable []> valuesIn(
      View view, ReadPoint readPoint, Counters counters, Consumer<Entry> onFound) {
    for (Memtable memtable : view.memtables()) {
      sift(memtable);
    }
    // The oldest run is the largest, so most present keys leave the sieve in its first pass.
    for (int run = view.tree().runCount() - 1; run >= 0; run--) {
      sift(view.tree().run(run));
    }
    countRejected(counters);
    return searchTheRest(view, readPoint, onFound);
  }

  /** A sampled key skips the sieve, so that the tables hear of it from the search. */
  private void sift(Memtable memtable) {
    for (int i = 0; i < keys.length; i++) {
      if (rejections[i] != SEARCHED
          && (Sampler.isSample(draw, i) || lookup.mayHold(memtable, hashes[i]))) {
        search(i);
      }
    }
  }

  private void search(int i) {
    rejections[i] = SEARCHED;
    toSearch.add(i);
  }

  private void sift(SortedRun run) {
    int questions = chooseFilters(run);
    for (int q = 0; q < questions; q++) {
      filters[q].prefetch(places[q]);
    }
    for (int q = 0; q < questions; q++) {
      if (filters[q].mayContain(hashes[asked[q]], places[q])) {
        search(asked[q]);
      } else {
        rejections[asked[q]]++;
      }
    }
  }

  /** Returns the number of questions. A key that falls between the run's tables needs none. */
  private int chooseFilters(SortedRun run) {
    int questions = 0;
    for (int i = 0; i < keys.length; i++) {
      int position = rejections[i] == SEARCHED ? NONE : run.positionFor(keys[i]);
      if (position == NONE) {
        continue;
      }
      TableFilter filter = lookup.filterOf(run.table(position));
      if (filter == null) {
        search(i);
      } else {
        asked[questions] = i;
        filters[questions] = filter;
        places[questions++] = filter.placeOf(hashes[i]);
      }
    }
    return questions;
  }

  private void countRejected(Counters counters) {
    long total = 0;
    for (int count : rejections) {
      total += Math.max(0, count);
    }
    counters.add(Figure.GETS, keys.length - toSearch.size());
    counters.add(Figure.FILTER_REJECTIONS, total);
  }

  private List<byte @Nullable []> searchTheRest(
      View view, ReadPoint readPoint, Consumer<Entry> onFound) {
    List<byte @Nullable []> values = Arrays.asList(new byte[keys.length][]);
    RecentBlock[] recent = new RecentBlock[view.tree().runCount()];
    Arrays.setAll(recent, run -> new RecentBlock());
    toSearch.sort((a, b) -> Bytes.compare(keys[a], keys[b]));
    for (int at = 0; at < toSearch.size(); at++) {
      int i = toSearch.get(at);
      for (RecentBlock block : recent) {
        block.expect(at + 1 < toSearch.size() ? keys[toSearch.get(at + 1)] : null);
      }
      Entry entry =
          lookup.search(
              view,
              keys[i],
              hashes[i],
              readPoint.sequence(),
              sampler.observer(Sampler.isSample(draw, i)),
              recent);
      if (entry != null && readPoint.isLive(entry)) {
        values.set(i, entry.value());
        onFound.accept(entry);
      } else if (entry != null) {
        trigger.foundDead(view, entry, keys[i], hashes[i]);
      }
    }
    return values;
  }
}
