package io.bloomery.kafka.internal.settings;

import io.bloomery.options.Options;
import io.bloomery.options.SharedBlockCache;
import io.bloomery.options.SharedMemtableBudget;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * One block cache, one pool of threads and one budget for memtables, for all the open stores of
 * this JVM that have the same limits. Safe for many threads.
 */
final class SharedResources {
  record Limits(long cacheBytes, long memtableBytes, int threads) {}

  private static final Map<Limits, SharedResources> ALL = new ConcurrentHashMap<>();
  private static final int IDLE_SECONDS = 5;

  private final SharedMemtableBudget memtables;
  private final SharedBlockCache cache;
  private final ThreadPoolExecutor threads;

  /** With no open store the cache is empty and the threads end, so nothing needs closing. */
  private SharedResources(Limits limits) {
    memtables = SharedMemtableBudget.ofBytes(limits.memtableBytes);
    cache = SharedBlockCache.ofBytes(limits.cacheBytes);
    threads =
        new ThreadPoolExecutor(
            limits.threads,
            limits.threads,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            SharedResources::daemon);
    threads.allowCoreThreadTimeOut(true);
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "bloomery-background");
    thread.setDaemon(true);
    return thread;
  }

  static SharedResources within(Limits limits) {
    return ALL.computeIfAbsent(limits, SharedResources::new);
  }

  Options addTo(Options options) {
    return options.toBuilder()
        .blockCache(cache)
        .memtableBudget(memtables)
        .executor(threads)
        .build();
  }
}
