package io.bloomery.api;

import static io.bloomery.rig.Fixtures.contentsOf;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.StoreException;
import io.bloomery.error.WritesRefusedException;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.Durability;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.Warnings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@DisabledOnOs(
    value = OS.WINDOWS,
    disabledReason = "Windows does not move or delete a folder whose lock file is open")
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MovedFolderTest {
  private static final String LOST = "moved, deleted or replaced";

  @TempDir Path parent;

  private Path folder() {
    return parent.resolve("store");
  }

  /** Stores that are made this way have files of the same names and sizes. */
  private Store openFilled(int first, Options.Builder options) {
    Store store = Store.open(folder(), options.build());
    fill(store, first, first + 10, 1);
    store.flush();
    fill(store, first + 5, first + 15, 1);
    return store;
  }

  /** Puts another store under the folder's name, and returns its files. */
  private Map<String, String> replaceFolder() throws IOException {
    Files.move(folder(), parent.resolve("moved"));
    openFilled(100, manual()).close();
    return contentsOf(folder());
  }

  static Stream<Named<Consumer<Store>>> promises() {
    return Stream.of(
        Named.of("sync", Store::sync),
        Named.of("flush", Store::flush),
        Named.of("compact", Store::compact),
        Named.of("close", Store::close));
  }

  @ParameterizedTest
  @MethodSource("promises")
  void theOldHandleFailsAndTouchesNothingOfTheNewStore(Consumer<Store> promise) throws IOException {
    Store old = openFilled(0, manual());
    Map<String, String> theirs = replaceFolder();

    assertThatThrownBy(() -> promise.accept(old))
        .isInstanceOf(StoreException.class)
        .hasStackTraceContaining(LOST);
    RealFiles.closeFailed(old);

    assertThat(contentsOf(folder())).isEqualTo(theirs);
    try (Store moved = Store.open(parent.resolve("moved"))) {
      assertThat(keysOf(moved, KeyRange.all())).hasSize(15);
    }
  }

  @Test
  void aSyncedPutIntoADeletedFolderFailsAndReadsGoOn() throws IOException {
    Store old = openFilled(0, manual().durability(Durability.SYNCED));
    for (Path file : Fixtures.files(folder(), "")) {
      Files.delete(file);
    }
    Files.delete(folder());

    assertThatThrownBy(() -> fill(old, 20, 21, 1)).hasStackTraceContaining(LOST);
    assertThat(old.get(key(1))).isEqualTo(noise(1, 100));
    RealFiles.closeFailed(old);
    assertThat(folder()).doesNotExist();
  }

  @Test
  void aTableThatIsReleasedLateDoesNotDeleteItsNamesake() throws IOException {
    Store old = openFilled(0, manual());
    Cursor cursor = old.scan(KeyRange.all());
    Path obsolete = Fixtures.files(folder(), ".sst").get(0);
    old.compact();
    Map<String, String> theirs = replaceFolder();
    assertThat(obsolete).exists();

    cursor.close();
    RealFiles.closeFailed(old);

    assertThat(contentsOf(folder())).isEqualTo(theirs);
  }

  @Test
  void aReadersCheckpointDoesNotTakeTheTablesOfTheNewStore() throws IOException {
    openFilled(0, manual()).close();
    try (Store reader = Store.open(folder(), manual().readOnly(true).build())) {
      replaceFolder();
      reader.checkpoint(parent.resolve("copy"));
    }
    try (Store copy = Store.open(parent.resolve("copy"))) {
      assertThat(Fixtures.keysOf(copy, KeyRange.all()))
          .hasSize(15)
          .contains(Fixtures.hexOf(Fixtures.key(0)));
    }
  }

  @Test
  void anIdleStoreNoticesAtItsNextTick() throws IOException {
    ManualTicker ticker = new ManualTicker();
    Options options = manual().executor(Runnable::run).build();
    Store old = StoreBridge.open(folder(), options, new Environment(new LocalDisk(), ticker));
    fill(old, 0, 1, 1);
    replaceFolder();
    try (Warnings warnings = new Warnings()) {
      ticker.tick();
      assertThat(warnings.texts()).singleElement().asString().contains(LOST);
    }
    assertThatThrownBy(() -> fill(old, 1, 2, 1)).isInstanceOf(WritesRefusedException.class);
    RealFiles.closeFailed(old);
  }
}
