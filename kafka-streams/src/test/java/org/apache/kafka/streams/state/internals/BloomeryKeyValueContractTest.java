package org.apache.kafka.streams.state.internals;

import io.bloomery.kafka.BloomeryStores;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

/** Kafka's own tests of a key-value store. Their hooks are private to this package. */
class BloomeryKeyValueContractTest extends AbstractKeyValueStoreTest {
  @Override
  @SuppressWarnings("unchecked")
  protected <K, V> KeyValueStore<K, V> createKeyValueStore(StateStoreContext context) {
    KeyValueStore<K, V> store =
        Stores.keyValueStoreBuilder(
                BloomeryStores.keyValueStore("my-store"),
                (Serde<K>) context.keySerde(),
                (Serde<V>) context.valueSerde())
            .build();
    store.init(context, store);
    return store;
  }

  @Override
  @Test
  @Disabled("It expects Kafka's wording, from Kafka's logger. CrossedRangeTest has the behaviour.")
  public void shouldNotThrowInvalidRangeExceptionWithNegativeFromKey() {}

  @Override
  @Test
  @Disabled("It expects Kafka's wording, from Kafka's logger. CrossedRangeTest has the behaviour.")
  public void shouldNotThrowInvalidReverseRangeExceptionWithNegativeFromKey() {}

  @Override
  @Test
  @Disabled("It expects Kafka's wording, from Kafka's logger. CrossedRangeTest has the behaviour.")
  public void shouldNotThrowInvalidRangeExceptionWithFromLargerThanTo() {}

  @Override
  @Test
  @Disabled("It expects Kafka's wording, from Kafka's logger. CrossedRangeTest has the behaviour.")
  public void shouldNotThrowInvalidReverseRangeExceptionWithFromLargerThanTo() {}
}
