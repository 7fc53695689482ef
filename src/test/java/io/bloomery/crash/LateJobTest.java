package io.bloomery.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ForwardingDisk;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.Sweeps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LateJobTest {
  @Test
  void aFlushThatStartsAfterTheCloseWritesNothing() {
    List<Runnable> queued = new ArrayList<>();
    AtomicInteger tablesBegun = new AtomicInteger();
    Disk noRoomForTables =
        new ForwardingDisk(new SimulatedDisk(1)) {
          @Override
          public WritableFile create(Path file) {
            if (file.toString().endsWith(".sst")) {
              tablesBegun.incrementAndGet();
              throw new StoreException("planted");
            }
            return super.create(file);
          }
        };
    Options options = Options.builder().memtableBytes(1000).executor(queued::add).build();
    Store store =
        StoreBridge.open(
            Sweeps.FOLDER, options, new Environment(noRoomForTables, new ManualTicker()));
    Fixtures.fill(store, 0, 10, 1);
    assertThatThrownBy(store::close).hasMessageContaining("planted");
    assertThat(queued).isNotEmpty();
    int begunAtClose = tablesBegun.get();
    List.copyOf(queued).forEach(Runnable::run);
    assertThat(tablesBegun).hasValue(begunAtClose);
  }
}
