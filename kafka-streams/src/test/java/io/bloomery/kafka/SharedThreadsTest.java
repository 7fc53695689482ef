package io.bloomery.kafka;

import static io.bloomery.kafka.Task.key;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedThreadsTest {
  private static Set<Thread> backgroundThreads() {
    Set<Thread> threads = new HashSet<>(Thread.getAllStackTraces().keySet());
    threads.removeIf(thread -> !thread.getName().equals("bloomery-background"));
    return threads;
  }

  @Test
  void thePoolKeepsNoOpenersContextAndEndsWithItsLastStore(@TempDir Path folder) throws Exception {
    // No other test has these limits, so none shares the pool.
    Task task = new Task(folder, "bloomery.memtable.bytes", 5000, "bloomery.background.threads", 7);
    Set<Thread> before = backgroundThreads();
    KeyValueStore<Bytes, byte[]> first = task.open(BloomeryStores.keyValueStore("first"));
    KeyValueStore<Bytes, byte[]> second = task.open(BloomeryStores.keyValueStore("second"));
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader application = new URLClassLoader(new URL[0], own)) {
      Thread.currentThread().setContextClassLoader(application);
      for (int row = 0; row < 1000; row++) {
        first.put(key("row" + row), new byte[100]);
      }
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
    Set<Thread> pool = backgroundThreads();
    pool.removeAll(before);
    assertThat(pool).isNotEmpty().allMatch(thread -> thread.getContextClassLoader() == own);

    first.close();
    assertThat(pool).allMatch(Thread::isAlive);
    second.close();
    assertThat(pool).noneMatch(Thread::isAlive);
  }
}
