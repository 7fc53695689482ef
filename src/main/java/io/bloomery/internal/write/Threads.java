package io.bloomery.internal.write;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;

/**
 * Makes the daemon threads of one pool, and waits for their end.
 *
 * <p>A new thread inherits much from the one that makes it. A pool may outlive the application that
 * happened to start a thread, and would keep all its classes in memory. So these inherit nothing.
 */
final class Threads implements ThreadFactory {
  /** A pool ends a thread that has had no work for so long. */
  static final int IDLE_SECONDS = 5;

  private static final class StoreThread extends Thread {
    StoreThread(ThreadGroup group, Runnable task, String name) {
      super(group, task, name, 0, /* inheritThreadLocals= */ false);
    }
  }

  private final String name;
  private final Set<Thread> made = ConcurrentHashMap.newKeySet();

  Threads(String name) {
    this.name = name;
  }

  /**
   * Before Java 24, only a privileged action leaves out the class loaders on the caller's stack.
   */
  @Override
  @SuppressWarnings("removal")
  public Thread newThread(Runnable task) {
    Thread thread =
        Runtime.version().feature() < 24
            ? AccessController.doPrivileged((PrivilegedAction<Thread>) () -> detached(task))
            : detached(task);
    made.removeIf(earlier -> earlier.getState() == Thread.State.TERMINATED);
    made.add(thread);
    return thread;
  }

  private Thread detached(Runnable task) {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread thread = new StoreThread(root, task, name);
    thread.setContextClassLoader(Threads.class.getClassLoader());
    thread.setDaemon(true);
    return thread;
  }

  /** Waits for the threads of a pool that has been shut down. An interrupt is kept for later. */
  void awaitEnd() {
    if (Thread.currentThread() instanceof StoreThread) {
      return; // As when a log handler closes a store. Two such threads would wait for each other.
    }
    boolean interrupted = false;
    for (Thread thread : made) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
