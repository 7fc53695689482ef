package io.bloomery.kafka;

import static io.bloomery.kafka.Task.bytes;
import static io.bloomery.kafka.Task.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreSupplier;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.VersionedBytesStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Under exactly-once Kafka wipes a task in trouble, which must not take rows unnoticed. */
class WipeTest {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final StoreSupplier<?> KAFKAS =
      Stores.persistentVersionedKeyValueStore(Task.UNLOGGED, HOUR);
  private static final StoreSupplier<?> OURS =
      BloomeryStores.versionedKeyValueStore(Task.UNLOGGED, HOUR);

  @TempDir Path application;

  private Path folder() {
    return application.resolve("0_0");
  }

  private Task task() {
    return new Task(folder(), "processing.guarantee", "exactly_once_v2");
  }

  private void storeAVersionInRocksDb() throws IOException {
    Task task = task();
    task.hasChangelog = false;
    VersionedBytesStore store = (VersionedBytesStore) task.open(KAFKAS);
    store.put(key("a"), bytes("1"), 0);
    task.commit(store, 0);
    store.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRefusedStartKeepsTheFilesFromKafkaAndNoLaterOneIsEmpty(boolean hasLoggedStore)
      throws IOException {
    storeAVersionInRocksDb();
    if (hasLoggedStore) {
      task().open().close();
    }
    Path kept = application.resolve("0_0.kept");
    if (hasLoggedStore && KafkaVersion.storesKeepOffsets()) {
      assertThatThrownBy(() -> task().open(OURS)).hasMessageContaining("keep this store on Rocks");
      assertThat(kept).doesNotExist();
    } else {
      for (int start = 0; start < 2; start++) {
        assertThatThrownBy(() -> task().open(OURS)).hasMessageContaining("moved to " + kept);
        Utils.delete(folder().toFile());
      }
      Files.move(kept, folder());
    }

    VersionedBytesStore store = (VersionedBytesStore) task().open(KAFKAS);
    assertThat(store.get(key("a"))).endsWith(bytes("1"));
    store.close();
  }

  @Test
  void theWayBackIsRefusedWhereItWouldEmptyAnotherStore() throws IOException {
    assumeTrue(KafkaVersion.storesKeepOffsets(), "Older versions wipe nothing for a new store");
    KeyValueStore<Bytes, byte[]> store = task().open();
    storeAVersionInRocksDb();
    store.close();

    assertThatThrownBy(() -> task().open(Stores.persistentKeyValueStore("rows")))
        .hasStackTraceContaining("and empty any store with no changelog");
  }
}
