package org.apache.kafka.streams.state.internals;

import io.bloomery.kafka.BloomeryStores;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.WindowStore;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

/** Kafka's own tests of a window store. Their hooks are private to this package. */
class BloomeryWindowContractTest extends AbstractWindowBytesStoreTest {
  private StateStore latest;

  @Override
  <K, V> WindowStore<K, V> buildWindowStore(
      long retention, long size, boolean duplicates, Serde<K> keys, Serde<V> values) {
    if (latest != null) {
      latest.close(); // Some tests open a second store in the folder of the first.
    }
    WindowStore<K, V> store =
        Stores.windowStoreBuilder(
                BloomeryStores.windowStore(
                    "windows", Duration.ofMillis(retention), Duration.ofMillis(size), duplicates),
                keys,
                values)
            .build();
    latest = store;
    return store;
  }

  @Override
  @Test
  @Disabled("It expects Kafka's wording, from Kafka's logger. CrossedRangeTest has the behaviour.")
  public void shouldNotThrowInvalidRangeExceptionWithNegativeFromKey() {}
}
