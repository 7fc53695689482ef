package io.bloomery.internal.read;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Timeline;
import io.bloomery.internal.version.VersionSet;
import io.bloomery.internal.version.View;
import io.bloomery.stats.Explanation;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The get: it chooses the view and the moment, has {@link Lookup} search them, and decides whether
 * the entry that was found is live. Safe for many threads.
 *
 * <p>A miss that every filter rejects takes no lock, retains nothing and allocates nothing.
 */
public final class ReadPath {
  private final VersionSet versions;
  private final Timeline timeline;
  private final Counters counters;
  private final boolean useFilters;
  private final Sampler sampler;
  private final Lookup lookup;
  private final ReadCompactionTrigger trigger;

  public ReadPath(
      VersionSet versions,
      Timeline timeline,
      Counters counters,
      Sampler sampler,
      ReadCompactionTrigger trigger,
      boolean useFilters) {
    this.trigger = trigger;
    this.versions = versions;
    this.timeline = timeline;
    this.counters = counters;
    this.useFilters = useFilters;
    this.sampler = sampler;
    this.lookup = new Lookup(useFilters);
  }

  /** Returns the live entry for {@code key}, now or at a snapshot, or null if there is none. */
  public @Nullable Entry get(byte[] key, @Nullable ReadPoint snapshot) {
    while (true) {
      Entry found = find(key, snapshot);
      Entry entry = found == null ? null : found.loaded();
      if (entry != Table.GONE) {
        return entry;
      }
    }
  }

  /** As {@link #get}, for a caller who will not ask for the value, which may then stay unread. */
  public @Nullable Entry find(byte[] key, @Nullable ReadPoint snapshot) {
    long hash = KeyHash.of(key);
    while (true) {
      long timeBefore = timeline.latestTime();
      // The view comes first. Its tables keep only what readers from its time on can see, so a
      // sequence number read earlier might ask for a version that has been dropped.
      View view = versions.view();
      long sequence = snapshot == null ? timeline.visibleSequence() : snapshot.sequence();
      Entry entry = lookup.search(view, key, hash, sequence, sampler.next(), null);
      if (entry == Table.GONE) {
        continue; // A compaction has replaced the view.
      }
      if (entry == null || isLive(entry, snapshot)) {
        return entry;
      }
      // An entry that expired during the search may have been renewed first.
      if (snapshot != null || !entry.isLiveAt(timeBefore) || isCurrent(view, sequence)) {
        trigger.foundDead(view, entry, key, hash);
        return null;
      }
    }
  }

  private boolean isCurrent(View view, long sequence) {
    return timeline.visibleSequence() == sequence && versions.view() == view;
  }

  /** Asks the clock only for an entry that can expire. */
  private boolean isLive(Entry entry, @Nullable ReadPoint snapshot) {
    if (!entry.expires()) {
      return !entry.isDeletion();
    }
    return snapshot == null ? entry.isLiveAt(timeline.requireTime()) : snapshot.isLive(entry);
  }

  /** Runs a get under an observer that writes down each step, and counts nothing. */
  public Explanation explain(byte[] key) {
    Timeline.Pinned pinned = timeline.pin(versions, null);
    View view = pinned.view();
    try {
      ReadPoint now = pinned.readPoint();
      Explainer explainer = new Explainer(view.tree(), key, useFilters, now);
      return explainer.explanationOf(
          lookup.search(view, key, KeyHash.of(key), now.sequence(), explainer, null));
    } finally {
      view.release();
    }
  }

  /** Returns the value of each key, or null in its place, all from one view. */
  public List<byte @Nullable []> getAll(byte[][] keys, @Nullable ReadPoint snapshot) {
    return getAll(keys, snapshot, entry -> {});
  }

  /** As above, and shows {@code onFound} the entry of each value. */
  public List<byte @Nullable []> getAll(
      byte[][] keys, @Nullable ReadPoint snapshot, Consumer<Entry> onFound) {
    Timeline.Pinned pinned = timeline.pin(versions, snapshot);
    try {
      return new BatchLookup(lookup, sampler, trigger, keys)
          .valuesIn(pinned.view(), pinned.readPoint(), counters, onFound);
    } finally {
      pinned.view().release();
    }
  }
}
