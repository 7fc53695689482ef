package io.bloomery.internal.transaction;

import io.bloomery.internal.base.Uninterruptibly;
import io.bloomery.internal.entry.Mutation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gives a transaction that keeps losing a turn, in which nobody else writes what it reads. All
 * other writes pass, and while nobody wants a turn a writer only reads one field. Safe for many
 * threads.
 *
 * <p>Turns that could spoil each other are given in the order of asking. A writer waits only for
 * the turns that are under way when it comes. Those that follow let it finish before they begin, so
 * a long queue of turns neither holds it up nor is spoiled by it.
 *
 * <p>The holder runs a user's code, which may wait for one of the others. So every wait ends, and
 * the waiter then goes ahead. That may cost the holder a conflict, but never a wrong result.
 */
final class WriterGate {
  private static final long WRITER_WAIT_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long TURN_WAIT_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** One try of a transaction. Its monitor guards its waits. */
  static final class Turn {
    private final Thread holder = Thread.currentThread();
    private final KeyRanges reads;
    private final KeyRanges writes;

    /** The queue is linked by hand, so that a full heap cannot keep a turn from ending. */
    private @Nullable Turn next;

    private volatile boolean isGranted;

    /** When it was asked for, or an earlier turn last ended. A queue that moves is waited out. */
    private volatile long lastProgress = System.nanoTime();

    /** The earlier turns that could spoil this one or be spoiled by it. */
    private List<Turn> rivals = List.of();

    /** The turn whose end granted this one, and whose writers go first. */
    private @Nullable Turn previous;

    private boolean isOver;
    private boolean wasOverrun;
    private int writers;

    Turn(KeyRanges reads, KeyRanges writes) {
      this.reads = reads;
      this.writes = writes;
    }

    KeyRanges reads() {
      return reads;
    }

    /** Returns whether other writers have been held back for all of this turn so far. */
    synchronized boolean hasHeld() {
      return isGranted && !wasOverrun;
    }

    /** Waits until the turn has been granted, and the writers of the one before have finished. */
    void await() {
      Turn before;
      synchronized (this) {
        boolean isInTime = true;
        while (!isGranted && isInTime) {
          isInTime = Uninterruptibly.waitOn(this, lastProgress + TURN_WAIT_NANOS);
        }
        wasOverrun = !isGranted;
        before = previous;
        previous = null;
      }
      if (before != null) {
        before.awaitWriters();
      }
    }

    private synchronized void grant(@Nullable Turn after) {
      previous = after;
      isGranted = true;
      notifyAll();
    }

    private synchronized void end() {
      isOver = true;
      notifyAll();
    }

    private synchronized void awaitEnd(long deadline) {
      boolean isInTime = true;
      while (!isOver && isInTime) {
        isInTime = Uninterruptibly.waitOn(this, deadline);
      }
      wasOverrun |= !isOver;
    }

    private synchronized void countWriter(int change) {
      writers += change;
      if (writers == 0) {
        notifyAll();
      }
    }

    private synchronized void awaitWriters() {
      long deadline = System.nanoTime() + WRITER_WAIT_NANOS;
      boolean isInTime = true;
      while (writers > 0 && isInTime) {
        isInTime = Uninterruptibly.waitOn(this, deadline);
      }
    }
  }

  /** The turns in the order of asking. Changed under this object's monitor. */
  private volatile @Nullable Turn first;

  /** Queues a turn. Its holder must {@link Turn#await} it, and {@link #end} it. */
  synchronized void ask(Turn turn) {
    List<Turn> rivals = new ArrayList<>();
    Turn last = null;
    for (Turn other = first; other != null; other = other.next) {
      if (other.reads.overlaps(turn.writes) || other.writes.overlaps(turn.reads)) {
        rivals.add(other);
      }
      last = other;
    }
    turn.rivals = rivals;
    link(last, turn);
    grantIfFree(turn, null);
  }

  /** Ends a turn, and gives its place in the queue to the next try of the same transaction. */
  synchronized void renew(Turn old, Turn turn) {
    for (Turn later = old.next; later != null; later = later.next) {
      Collections.replaceAll(later.rivals, old, turn);
    }
    turn.rivals = old.rivals;
    turn.next = old.next;
    grantIfFree(turn, old);
    link(before(old), turn);
    old.end();
  }

  /** The next turns are granted before any writer is let go, so that none slips in between. */
  synchronized void end(Turn turn) {
    for (Turn later = turn.next; later != null; later = later.next) {
      later.lastProgress = System.nanoTime();
      if (later.rivals.remove(turn)) {
        grantIfFree(later, /* after= */ turn);
      }
    }
    link(before(turn), turn.next);
    turn.end();
  }

  private static void grantIfFree(Turn turn, @Nullable Turn after) {
    if (turn.rivals.isEmpty()) {
      turn.grant(after);
    }
  }

  private @Nullable Turn before(Turn turn) {
    Turn before = null;
    for (Turn other = first; other != null && other != turn; other = other.next) {
      before = other;
    }
    return before;
  }

  private void link(@Nullable Turn before, @Nullable Turn turn) {
    if (before == null) {
      first = turn;
    } else {
      before.next = turn;
    }
  }

  /**
   * Waits for the turns that a batch would spoil, and returns them. The caller must {@link #leave}
   * them after its write. A holder waits only for earlier turns, so two never wait for each other.
   */
  List<Turn> enter(List<Mutation> batch) {
    if (first == null) {
      return List.of();
    }
    List<Turn> spoiled =
        grantedBeforeOwn().stream()
            .filter(turn -> batch.stream().map(KeyRanges.Range::of).anyMatch(turn.reads::overlaps))
            .toList();
    long deadline = System.nanoTime() + WRITER_WAIT_NANOS;
    for (int i = 0; i < spoiled.size(); i++) {
      spoiled.get(i).countWriter(1);
    }
    for (int i = 0; i < spoiled.size(); i++) {
      spoiled.get(i).awaitEnd(deadline);
    }
    return spoiled;
  }

  private synchronized List<Turn> grantedBeforeOwn() {
    List<Turn> granted = new ArrayList<>();
    Thread self = Thread.currentThread();
    for (Turn turn = first; turn != null && !self.equals(turn.holder); turn = turn.next) {
      if (turn.isGranted) {
        granted.add(turn);
      }
    }
    return granted;
  }

  void leave(List<Turn> entered) {
    for (int i = 0; i < entered.size(); i++) {
      entered.get(i).countWriter(-1);
    }
  }
}
