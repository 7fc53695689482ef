package io.bloomery.kafka;

import static io.bloomery.kafka.Task.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrefixScanTest {
  private static final int TENANTS = 1000;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"/, 47", "X, 88", "' ', 32", "0x00, 0", "0x01, 1"})
  void aScanOfAMissingPrefixReadsAlmostNoBlock(String setting, int code) {
    String end = Character.toString(code);
    double without =
        blocksForMissingTenants(
            new Task(folder.resolve("plain"), "bloomery.memtable.bytes", 100_000), end);
    double with =
        blocksForMissingTenants(
            new Task(
                folder.resolve("filtered"),
                "bloomery.memtable.bytes",
                100_000,
                "bloomery.prefix.delimiter",
                setting,
                "bloomery.prefix.depth",
                2),
            end);

    assertThat(without).isGreaterThan(TENANTS / 2.0);
    assertThat(with).isLessThanOrEqualTo(0.05 * without);
  }

  /** Even tenants have five rows each, and odd ones none. Blocks from the cache count too. */
  private static double blocksForMissingTenants(Task task, String end) {
    KeyValueStore<Bytes, byte[]> store = task.open();
    for (int row = 0; row < 5 * TENANTS; row++) {
      store.put(key("tenant" + end + 2 * (row % TENANTS) + end + row), new byte[100]);
    }
    while (task.metric("background-work-pending") > 0) {
      LockSupport.parkNanos(1_000_000); // Each table adds its own false positives.
    }
    double before = blocks(task);
    for (int tenant = 0; tenant < TENANTS; tenant++) {
      assertThat(count(store, "tenant" + end + (2 * tenant + 1) + end)).isZero();
    }
    double blocks = blocks(task) - before;
    for (int tenant = 0; tenant < TENANTS; tenant++) {
      assertThat(count(store, "tenant" + end + 2 * tenant + end)).isEqualTo(5);
    }
    store.close();
    return blocks;
  }

  private static double blocks(Task task) {
    return task.metric("block-reads-total") + task.metric("block-cache-hits-total");
  }

  private static int count(KeyValueStore<Bytes, byte[]> store, String prefix) {
    int count = 0;
    try (KeyValueIterator<Bytes, byte[]> rows = store.prefixScan(prefix, new StringSerializer())) {
      for (; rows.hasNext(); rows.next()) {
        count++;
      }
    }
    return count;
  }

  @Test
  void aLengthAndADelimiterExcludeEachOther() {
    Properties both =
        Task.config(
            "bloomery.prefix.length",
            4,
            "bloomery.prefix.delimiter",
            "/",
            "bloomery.prefix.depth",
            1);

    assertThatThrownBy(() -> BloomeryStores.checkSettings(both))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("bloomery.prefix.length", "bloomery.prefix.delimiter");
  }
}
