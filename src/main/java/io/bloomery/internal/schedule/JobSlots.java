package io.bloomery.internal.schedule;

import io.bloomery.internal.base.Uninterruptibly;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler's state, under its one lock: which thread runs each kind of job, which tables those
 * jobs use, and which requests wait. The lock is never held for I/O, or for picking a merge. Taking
 * a slot and giving it back need no memory, so a full heap cannot leave one taken.
 */
final class JobSlots {
  private static final int MAX_REST_TICKS = 16;

  /** Written under the lock. The volatile fields may be read without it. */
  private static final class Slot {
    volatile @Nullable Thread owner;
    volatile Set<Table> tables = Set.of();

    /** Whether the executor has been given the job, and has not begun it. */
    volatile boolean isDispatched;

    boolean wasRejected;
    long releases;
    volatile int ticksToRest;
    int lastRest;
  }

  private final Slot[] slots =
      Stream.generate(Slot::new).limit(Job.ALL.size()).toArray(Slot[]::new);
  private final Supplier<Tree> tree;
  private final Set<Thread> helpers = ConcurrentHashMap.newKeySet();

  /** Requests get the slot of {@link Job#COMPACTION} by ticket, before any automatic merge. */
  private volatile long ticketsGiven;

  private volatile long ticketsServed;
  private volatile long changes;
  private volatile long ticks;

  JobSlots(Supplier<Tree> tree) {
    this.tree = tree;
  }

  @SuppressWarnings("EnumOrdinal") // An array can be gone through with no memory, and a map cannot.
  private Slot slot(Job job) {
    return slots[job.ordinal()];
  }

  boolean isRunning(Job job) {
    return slot(job).owner != null;
  }

  boolean isFlushing() {
    return isRunning(Job.FLUSH) || isRunning(Job.NEXT_MEMTABLE);
  }

  boolean isMerging() {
    return isRunning(Job.COMPACTION) || isRunning(Job.SECOND_COMPACTION);
  }

  boolean isRunningHere(Job job) {
    return Thread.currentThread().equals(slot(job).owner)
        || (job == Job.COMPACTION && helpers.contains(Thread.currentThread()));
  }

  boolean isAnyRunningHere() {
    return Job.ALL.stream().anyMatch(this::isRunningHere);
  }

  /** Runs parts of {@link Job#COMPACTION}, on threads that then never wait for that job's end. */
  Executor helpersFrom(Executor executor) {
    return part -> executor.execute(() -> runAsHelper(part));
  }

  private void runAsHelper(Runnable part) {
    try {
      helpers.add(Thread.currentThread());
      part.run();
    } finally {
      helpers.remove(Thread.currentThread());
    }
  }

  /** After a failure a job rests for a tick, and twice as long after each further one in a row. */
  boolean isResting(Job job) {
    return slot(job).ticksToRest > 0;
  }

  /** Returns whether the executor has refused the job since the last tick. */
  synchronized boolean wasRejected(Job job) {
    return slot(job).wasRejected;
  }

  boolean isInUse(Table table) {
    return slot(Job.COMPACTION).tables.contains(table)
        || slot(Job.SECOND_COMPACTION).tables.contains(table);
  }

  private boolean isFree(Job job) {
    return !isRunning(job)
        && switch (job) {
          case COMPACTION -> ticketsServed == ticketsGiven;
          case SECOND_COMPACTION -> !slot(Job.COMPACTION).tables.isEmpty();
          default -> true;
        };
  }

  boolean mayDispatch(Job job) {
    return !slot(job).isDispatched && !isResting(job) && isFree(job);
  }

  synchronized boolean tryDispatch(Job job) {
    boolean may = mayDispatch(job);
    slot(job).isDispatched |= may;
    return may;
  }

  /** The executor has refused the job. It is offered again at the next tick. */
  synchronized void rejected(Job job) {
    slot(job).wasRejected = true;
  }

  /** As {@link #tryTake}, for the executor's thread. */
  synchronized boolean tryTakeDispatched(Job job) {
    slot(job).isDispatched = false;
    return tryTake(job);
  }

  /** Returns whether this thread now has the slot, which it must {@link #release}. */
  synchronized boolean tryTake(Job job) {
    boolean isFree = isFree(job);
    if (isFree) {
      slot(job).owner = Thread.currentThread();
    }
    return isFree;
  }

  /** Takes the slot of {@link Job#COMPACTION} after all earlier requests, once no merge runs. */
  synchronized void takeForRequest() {
    long ticket = ticketsGiven;
    ticketsGiven = ticket + 1;
    while (ticketsServed != ticket || isMerging()) {
      Uninterruptibly.waitOn(this);
    }
    slot(Job.COMPACTION).owner = Thread.currentThread();
    ticketsServed = ticket + 1;
  }

  /**
   * Keeps other merges off these runs until the job ends. Returns false if another merge has taken
   * or changed any since they were picked.
   */
  synchronized boolean claim(Job job, List<SortedRun> runs) {
    Set<Table> tables =
        runs.stream().flatMap(run -> run.tables().stream()).collect(Collectors.toUnmodifiableSet());
    boolean areFree =
        tree.get().runs().containsAll(runs) && tables.stream().noneMatch(this::isInUse);
    if (areFree) {
      slot(job).tables = tables;
      changed();
    }
    return areFree;
  }

  synchronized void release(Job job) {
    slot(job).tables = Set.of();
    slot(job).owner = null;
    slot(job).releases++;
    if (job.writes()) {
      changed();
    } else {
      notifyAll();
    }
  }

  /** As {@link #release}, for a job that the executor has run. */
  synchronized void releaseDispatched(Job job, boolean hasFailed) {
    Slot slot = slot(job);
    slot.lastRest = hasFailed ? Math.min(MAX_REST_TICKS, Math.max(1, 2 * slot.lastRest)) : 0;
    slot.ticksToRest = slot.lastRest;
    release(job);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
  private void changed() {
    changes++;
    notifyAll();
  }

  /** Returns a number that changes whenever a job that writes has claimed tables or has ended. */
  long changes() {
    return changes;
  }

  synchronized void awaitChange(long seen) {
    while (changes == seen) {
      Uninterruptibly.waitOn(this);
    }
  }

  /** Waits until the slot's present owner, if it has one, has given it back. */
  synchronized void awaitEnd(Job job) {
    long seen = slot(job).releases;
    while (isRunning(job) && !isRunningHere(job) && slot(job).releases == seen) {
      Uninterruptibly.waitOn(this);
    }
  }

  /** Waits until no other thread runs a job. */
  synchronized void awaitIdle() {
    for (int i = 0; i < Job.ALL.size(); i++) {
      while (isRunning(Job.ALL.get(i)) && !isRunningHere(Job.ALL.get(i))) {
        Uninterruptibly.waitOn(this);
      }
    }
  }

  long ticks() {
    return ticks;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
  synchronized void tick() {
    ticks++;
    for (Slot slot : slots) {
      slot.ticksToRest = Math.max(0, slot.ticksToRest - 1);
      slot.isDispatched = slot.isDispatched && !slot.wasRejected;
      slot.wasRejected = false;
    }
  }
}
