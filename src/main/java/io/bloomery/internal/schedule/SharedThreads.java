package io.bloomery.internal.schedule;

import io.bloomery.internal.base.Uninterruptibly;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The threads that all the stores of a JVM share. A job has a thread while it runs, and an idle
 * store has none. All threads end with their last user.
 *
 * <p>Once a second, the timer has one worker run the tasks of all stores in turn. If that is not
 * over in a moment, it adds a worker, and so on. So hundreds of idle stores need only a few
 * threads, and a slow disk under one store holds up no other. The timer's own thread runs no task.
 */
public final class SharedThreads {
  private static final long TICK_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long NANOS_PER_EXTRA_WORKER = TimeUnit.MILLISECONDS.toNanos(20);

  /** A thread ends when it has had no work for so long. */
  private static final int IDLE_SECONDS = 5;

  /** Null while there is no user. Guarded by the class, as is {@link #users}. */
  private static @Nullable SharedThreads shared;

  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final ExecutorService jobThreads = newPool("bloomery-background");
  private final ExecutorService timerThreads = newPool("bloomery-timer");
  private final List<Task> tasks = new CopyOnWriteArrayList<>();
  private int users;

  /** Guarded by this object, on which the timer sleeps. */
  private boolean isEnding;

  private SharedThreads() {}

  private static synchronized SharedThreads acquire() {
    if (shared == null) {
      SharedThreads made = new SharedThreads();
      made.timerThreads.execute(made::keepTime);
      shared = made;
    }
    shared.users++;
    return shared;
  }

  private void release() {
    synchronized (SharedThreads.class) {
      if (--users > 0) {
        return;
      }
      shared = null;
    }
    synchronized (this) {
      isEnding = true;
      notifyAll();
    }
    jobThreads.shutdown();
    timerThreads.shutdown();
    // A log handler may close a store from one of these. Two such threads would wait for each
    // other.
    if (!(Thread.currentThread() instanceof StoreThread)) {
      threads.forEach(Uninterruptibly::join);
    }
  }

  /** One store's use of the job threads, from its first job until {@link #close}. */
  public static final class Lease implements Executor {
    private @Nullable SharedThreads used;
    private boolean isClosed;

    @Override
    public synchronized void execute(Runnable job) {
      if (!isClosed) {
        used = used != null ? used : acquire();
        used.jobThreads.execute(job);
      }
    }

    /** Waits for the threads to end, if no other store uses them. A second call does nothing. */
    public void close() {
      SharedThreads last;
      synchronized (this) {
        isClosed = true;
        last = used;
        used = null;
      }
      if (last != null) {
        last.release();
      }
    }
  }

  /**
   * Returns what stops the task, to be called once. A task that is still running skips its turn.
   */
  public static Runnable everySecond(Runnable work) {
    Task task = new Task(work, new AtomicBoolean());
    SharedThreads used = acquire();
    used.tasks.add(task);
    return () -> {
      used.tasks.remove(task);
      used.release();
    };
  }

  private record Task(Runnable work, AtomicBoolean isRunning) {
    void runUnlessRunning() {
      if (isRunning.compareAndSet(false, true)) {
        try {
          work.run();
        } finally {
          isRunning.set(false);
        }
      }
    }
  }

  private void keepTime() {
    long next = System.nanoTime() + TICK_NANOS;
    while (sleepUntil(next)) {
      next = System.nanoTime() + TICK_NANOS;
      try {
        Queue<Task> due = new ConcurrentLinkedQueue<>(tasks);
        boolean goesOn = true;
        while (goesOn && !due.isEmpty()) {
          timerThreads.execute(() -> runAll(due));
          goesOn = sleepUntil(System.nanoTime() + NANOS_PER_EXTRA_WORKER);
        }
      } catch (RuntimeException | Error ignored) {
        // There was no memory or no thread for this tick. The next one may have them.
      }
    }
  }

  private static void runAll(Queue<Task> due) {
    for (Task task = due.poll(); task != null; task = due.poll()) {
      task.runUnlessRunning();
    }
  }

  /** Returns false as soon as the threads are to end. */
  private synchronized boolean sleepUntil(long deadline) {
    boolean isEarly = true;
    while (!isEnding && isEarly) {
      isEarly = Uninterruptibly.waitOn(this, deadline);
    }
    return !isEnding;
  }

  private ExecutorService newPool(String name) {
    return new ThreadPoolExecutor(
        0,
        Integer.MAX_VALUE,
        IDLE_SECONDS,
        TimeUnit.SECONDS,
        new SynchronousQueue<>(),
        task -> newThread(task, name));
  }

  /**
   * A new thread inherits much from the one that makes it. A pool may outlive the application that
   * happened to start a thread, and would keep all its classes in memory. So these inherit nothing.
   * Before Java 24, only a privileged action leaves out the class loaders on the caller's stack.
   */
  @SuppressWarnings("removal")
  private Thread newThread(Runnable task, String name) {
    Thread thread =
        Runtime.version().feature() < 24
            ? AccessController.doPrivileged(
                (PrivilegedAction<Thread>) () -> new StoreThread(task, name))
            : new StoreThread(task, name);
    thread.setContextClassLoader(SharedThreads.class.getClassLoader());
    thread.setDaemon(true);
    threads.removeIf(earlier -> earlier.getState() == Thread.State.TERMINATED);
    threads.add(thread);
    return thread;
  }

  private static final class StoreThread extends Thread {
    StoreThread(Runnable task, String name) {
      super(rootGroup(), task, name, 0, /* inheritThreadLocals= */ false);
    }

    private static ThreadGroup rootGroup() {
      ThreadGroup root = Thread.currentThread().getThreadGroup();
      while (root.getParent() != null) {
        root = root.getParent();
      }
      return root;
    }
  }
}
