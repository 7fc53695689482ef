package io.bloomery.kafka.internal.settings;

import io.bloomery.options.Options;
import io.bloomery.options.SharedBlockCache;
import io.bloomery.options.SharedMemtableBudget;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * One block cache, one pool of threads and one budget for memtables, for all the open stores of
 * this JVM that have the same limits. The last of them ends the threads. Safe for many threads.
 */
public final class SharedResources {
  record Limits(long cacheBytes, long memtableBytes, int threads) {}

  /** Guarded by the class, as is {@link #users}. */
  private static final Map<Limits, SharedResources> IN_USE = new HashMap<>();

  private final Limits limits;
  private final SharedMemtableBudget memtables;
  private final SharedBlockCache cache;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final ExecutorService pool;
  private int users;

  private SharedResources(Limits limits) {
    this.limits = limits;
    memtables = SharedMemtableBudget.ofBytes(limits.memtableBytes);
    cache = SharedBlockCache.ofBytes(limits.cacheBytes);
    pool = Executors.newFixedThreadPool(limits.threads, this::newThread);
  }

  /** The pool may outlive the application that starts a thread, so that inherits nothing of it. */
  @SuppressWarnings("removal") // Before Java 24, only this leaves out the callers' class loaders.
  private Thread newThread(Runnable task) {
    PrivilegedAction<Thread> create = () -> new Thread(null, task, "bloomery-background", 0, false);
    Thread thread =
        Runtime.version().feature() < 24 ? AccessController.doPrivileged(create) : create.run();
    thread.setContextClassLoader(SharedResources.class.getClassLoader());
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }

  static synchronized SharedResources acquire(Limits limits) {
    SharedResources shared = IN_USE.computeIfAbsent(limits, SharedResources::new);
    shared.users++;
    return shared;
  }

  public Options addTo(Options options) {
    return options.toBuilder().blockCache(cache).memtableBudget(memtables).executor(pool).build();
  }

  /** To be called once, after the store has closed or has failed to open. */
  public void release() {
    synchronized (SharedResources.class) {
      if (--users > 0) {
        return;
      }
      IN_USE.remove(limits);
    }
    pool.shutdown();
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt(); // They have no work left, and end by themselves.
    }
  }
}
