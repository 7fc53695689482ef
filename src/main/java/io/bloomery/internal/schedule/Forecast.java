package io.bloomery.internal.schedule;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.version.View;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers whether some work is still to come, for {@code stats()}. To find out is to weigh every
 * table, and a metrics library asks again for each gauge. No job is started by this answer.
 *
 * <p>It is found anew after anything that can make much garbage at a stroke: a job, a range
 * deletion, or the close of a snapshot that is older than a table or such a deletion. Reads and the
 * clock count from the next tick, which is when the scheduler hears of them too. Safe for many
 * threads: two may do the same work.
 */
final class Forecast {
  /** So few tables are weighed at every call. */
  private static final int FEW_TABLES = 16;

  private record Circumstances(long jobs, long ticks, long lastRangeDeletion, int oldSnapshots) {}

  private record Answer(
      WeakReference<View> view, Circumstances given, long sequence, boolean isYes) {}

  private final StoreParts store;
  private final JobSlots slots;
  private final BooleanSupplier question;
  private final boolean isAboutMemtable;
  private volatile @Nullable Answer last;

  private Forecast(
      StoreParts store, JobSlots slots, BooleanSupplier question, boolean isAboutMemtable) {
    this.store = store;
    this.slots = slots;
    this.question = question;
    this.isAboutMemtable = isAboutMemtable;
  }

  /** For a question whose answer no write changes before its flush. */
  static Forecast aboutTables(StoreParts store, JobSlots slots, BooleanSupplier question) {
    return new Forecast(store, slots, question, false);
  }

  /** Asks again after a write for each table, since those take about as long as the question. */
  static Forecast aboutMemtable(StoreParts store, JobSlots slots, BooleanSupplier question) {
    return new Forecast(store, slots, question, true);
  }

  boolean isYes() {
    View view = store.view();
    int tables = view.tree().tableCount();
    if (tables <= FEW_TABLES) {
      return question.getAsBoolean();
    }
    Circumstances now = circumstancesOf(view);
    Answer answer = last;
    if (answer == null
        || !answer.view.refersTo(view)
        || !answer.given.equals(now)
        || (isAboutMemtable && store.timeline().visibleSequence() - answer.sequence >= tables)) {
      boolean isYes = question.getAsBoolean();
      // Writes count from here, or fast writers would outdate each answer before it was found.
      answer =
          new Answer(new WeakReference<>(view), now, store.timeline().visibleSequence(), isYes);
      last = answer;
    }
    return answer.isYes;
  }

  private Circumstances circumstancesOf(View view) {
    List<RangeTombstone> deletions =
        isAboutMemtable ? view.active().tombstones(Entry.NEWEST) : List.of();
    long lastDeletion = deletions.isEmpty() ? 0 : deletions.get(deletions.size() - 1).sequence();
    long newest = Math.max(lastDeletion, view.tree().lastSequence());
    return new Circumstances(
        slots.changes(),
        slots.ticks(),
        lastDeletion,
        store.timeline().retention().snapshotsBefore(newest));
  }
}
