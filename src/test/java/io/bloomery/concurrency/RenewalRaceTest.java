package io.bloomery.concurrency;

import static io.bloomery.rig.Fixtures.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.UnsyncedDisk;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A key that is renewed before it expires is never absent, even for a reader that pauses while the
 * renewal and the old expiry go by. The pause is placed where the reader asks the clock.
 */
class RenewalRaceTest {
  private static final byte[] LEASE = bytes("lease");

  private Store store;
  private Instant now = Instant.EPOCH;
  private Runnable pause = () -> {};

  @BeforeEach
  void takeALease(@TempDir Path folder) {
    store =
        StoreBridge.open(
            folder,
            RealFiles.options()
                .autoCompaction(false)
                .executor(Runnable::run)
                .clock(this::time)
                .build(),
            new Environment(new UnsyncedDisk(), new ManualTicker()));
    store.put(LEASE, bytes("first"), Duration.ofSeconds(10));
    pause = this::renewAndOutliveTheFirst;
  }

  private Instant time() {
    Runnable once = pause;
    pause = () -> {};
    once.run();
    return now;
  }

  private void renewAndOutliveTheFirst() {
    store.put(LEASE, bytes("second"), Duration.ofHours(1));
    now = now.plusSeconds(11);
  }

  private void flushAndRenew() {
    store.flush();
    renewAndOutliveTheFirst();
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void aGetFindsIt() {
    assertThat(store.get(LEASE)).isNotNull();
  }

  @Test
  void aBatchLookupFindsItWhenTheRenewalWentToANewMemtable() {
    pause = this::flushAndRenew;
    assertThat(store.getAll(List.of(LEASE))).doesNotContainNull();
  }

  @Test
  void aCheckpointHoldsItWhenTheRenewalWentToANewMemtable(@TempDir Path copy) {
    pause = this::flushAndRenew;
    store.checkpoint(copy);
    try (Store opened = Store.open(copy, RealFiles.options().clock(this::time).build())) {
      assertThat(opened.get(LEASE)).isNotNull();
    }
  }

  @Test
  void aBatchLookupFindsIt() {
    assertThat(store.getAll(List.of(LEASE))).doesNotContainNull();
  }

  @Test
  void aSnapshotFindsIt() {
    try (Snapshot snapshot = store.snapshot()) {
      assertThat(snapshot.get(LEASE)).isNotNull();
    }
  }

  @Test
  void aScanFindsIt() {
    assertThat(Fixtures.keysOf(store, KeyRange.all())).hasSize(1);
  }

  @Test
  void aScanFindsItWhenTheRenewalWentToANewMemtable() {
    pause = this::flushAndRenew;
    assertThat(Fixtures.keysOf(store, KeyRange.all())).hasSize(1);
  }
}
