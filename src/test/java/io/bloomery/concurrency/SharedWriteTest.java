package io.bloomery.concurrency;

import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.UnsyncedDisk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Holds one writer in its write call until eight more are waiting for the lock. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SharedWriteTest {
  private static final int WAITING = 8;

  @TempDir Path folder;
  private final AtomicInteger logWrites = new AtomicInteger();
  private final List<FutureTask<Void>> puts = new ArrayList<>();
  private Store store;

  private void putBehindAHeldWrite(boolean secondWriteFails) {
    Disk disk =
        new UnsyncedDisk() {
          @Override
          protected void write(Path path, WritableFile file, byte[] data, int length) {
            int number = path.toString().endsWith(".log") ? logWrites.incrementAndGet() : 0;
            if (number == 1) {
              IntStream.rangeClosed(1, WAITING).forEach(SharedWriteTest.this::startPut);
            }
            file.append(data, length);
            if (number == 2 && secondWriteFails) {
              throw new StoreException("Input/output error");
            }
          }
        };
    store =
        StoreBridge.open(
            folder, Fixtures.manual().build(), new Environment(disk, new ManualTicker()));
    store.put(key(0), key(0));
  }

  private void startPut(int number) {
    FutureTask<Void> put = new FutureTask<>(() -> store.put(key(number), key(number)), null);
    Thread thread = new Thread(put);
    puts.add(put);
    thread.start();
    while (thread.getState() != Thread.State.WAITING) {
      LockSupport.parkNanos(100_000);
    }
  }

  @Test
  void oneWriteCallServesAllWhoWait() throws Exception {
    putBehindAHeldWrite(false);
    for (FutureTask<Void> put : puts) {
      put.get();
    }
    assertThat(logWrites).hasValue(2);
    store.close();
    try (Store reopened = Store.open(folder)) {
      IntStream.rangeClosed(0, WAITING)
          .forEach(i -> assertThat(reopened.get(key(i))).isEqualTo(key(i)));
    }
  }

  @Test
  void ifThatCallFailsNobodyIsToldThatTheirWriteWasNotBegun() {
    putBehindAHeldWrite(true);
    for (FutureTask<Void> put : puts) {
      assertThatThrownBy(put::get)
          .cause()
          .isExactlyInstanceOf(StoreException.class)
          .hasMessageContaining("Input/output error");
    }
    assertThat(keysOf(store, KeyRange.all())).hasSize(1);
    RealFiles.closeFailed(store);
  }
}
