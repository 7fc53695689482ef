package io.bloomery.internal.transaction;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The transaction whose function each thread is in. A write from there that goes around it would
 * survive its rollback, and be made again at each retry. Safe for many threads.
 */
final class Enclosing {
  private final Map<Thread, OptimisticTransaction> byThread = new ConcurrentHashMap<>();

  /** Runs the function of {@code transaction}. Within another's function, the outer one counts. */
  <T extends @Nullable Object> T run(OptimisticTransaction transaction, Supplier<T> function) {
    if (current() != null) {
      return function.get();
    }
    try {
      byThread.put(Thread.currentThread(), transaction);
      return function.get();
    } finally {
      byThread.remove(Thread.currentThread());
    }
  }

  private @Nullable OptimisticTransaction current() {
    OptimisticTransaction transaction = byThread.get(Thread.currentThread());
    return transaction == null || transaction.hasEnded() ? null : transaction;
  }

  /** Throws if this thread is in the function of a transaction other than {@code writer}. */
  void refuseWritesAround(@Nullable OptimisticTransaction writer) {
    OptimisticTransaction enclosing = current();
    if (enclosing != null && enclosing != writer) {
      throw new IllegalStateException(
          "this write would go around the transaction whose function makes it; write through that transaction, its keyspace(name), or a map's in(transaction). The function of a map's compute or merge is in a transaction too");
    }
  }
}
