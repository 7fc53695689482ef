package io.bloomery.cli.inspect;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.options.KeyRange;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Every entry that a store holds in a range, by key and then from the newest. A scan merges the
 * same places in the same order, but keeps only what its reader sees.
 */
final class StoredVersions {
  /** Where an entry lies. A memtable has neither a run nor a table. */
  record Place(int run, @Nullable String table) {
    static final Place MEMTABLE = new Place(-1, null);
  }

  /** An entry or a range deletion, which is listed at its start. */
  sealed interface Version {
    Place place();

    byte[] key();

    long sequence();
  }

  /** The entry is good until the next call of {@link #next}. */
  record OfKey(Place place, Entry entry, EntryCursor rest) implements Version {
    @Override
    public byte[] key() {
      return entry.key();
    }

    @Override
    public long sequence() {
      return entry.sequence();
    }
  }

  record OfRange(Place place, RangeTombstone span) implements Version {
    @Override
    public byte[] key() {
      return span.start();
    }

    @Override
    public long sequence() {
      return span.sequence();
    }
  }

  private final Queue<Version> heads =
      new PriorityQueue<>(
          Comparator.comparing(Version::key, Bytes::compare)
              .thenComparing(Version::sequence, Comparator.reverseOrder()));
  private final KeyRange range;
  private @Nullable Version current;

  StoredVersions(Inspection store, KeyRange range) {
    this.range = range;
    for (Memtable memtable : store.memtables()) {
      add(Place.MEMTABLE, memtable.cursor(range), memtable.tombstones(Entry.NEWEST));
    }
    for (int run = 0; run < store.tree().runCount(); run++) {
      for (Table table :
          store.tree().run(run).overlapping(range.lowerBound(), range.upperBound())) {
        add(
            new Place(run, table.path().getFileName().toString()),
            table.cursor(range, BlockObserver.NONE),
            table.deletions().tombstones());
      }
    }
  }

  private void add(Place place, EntryCursor entries, List<RangeTombstone> deletions) {
    advance(place, entries);
    deletions.stream().filter(this::overlaps).forEach(span -> heads.add(new OfRange(place, span)));
  }

  private boolean overlaps(RangeTombstone span) {
    byte[] from = Bytes.max(span.start(), range.lowerBound());
    return Bytes.compare(from, span.end()) < 0 && isBeforeEnd(from);
  }

  private boolean isBeforeEnd(byte[] key) {
    byte[] until = range.upperBound();
    return until == null || Bytes.compare(key, until) < 0;
  }

  private void advance(Place place, EntryCursor entries) {
    Entry entry = entries.next();
    if (entry != null && isBeforeEnd(entry.key())) {
      heads.add(new OfKey(place, entry, entries));
    }
  }

  /** Returns null at the end. */
  @Nullable Version next() {
    if (current instanceof OfKey last) {
      advance(last.place, last.rest);
    }
    current = heads.poll();
    return current;
  }
}
