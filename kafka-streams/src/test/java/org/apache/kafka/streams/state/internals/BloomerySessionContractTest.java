package org.apache.kafka.streams.state.internals;

import io.bloomery.kafka.BloomeryStores;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.mockito.AdditionalAnswers;
import org.mockito.Mockito;

/** Kafka's own tests of a session store. Their hooks are private to this package. */
class BloomerySessionContractTest extends AbstractSessionBytesStoreTest {
  private StateStore latest;

  /** The tests ask most of this kind: it must also find sessions by their ends. */
  @Override
  StoreType storeType() {
    return StoreType.RocksDBTimeOrderedSessionStoreWithIndex;
  }

  @Override
  <K, V> SessionStore<K, V> buildSessionStore(long retention, Serde<K> keys, Serde<V> values) {
    if (latest != null) {
      latest.close(); // Some tests open a second store in the folder of the first.
    }
    SessionStore<K, V> store =
        Stores.sessionStoreBuilder(
                BloomeryStores.sessionStore("sessions", Duration.ofMillis(retention)), keys, values)
            .build();
    latest = store;
    return store;
  }

  @Override
  @Test
  @Disabled("It expects Kafka's wording, from Kafka's logger. CrossedRangeTest has the behaviour.")
  public void shouldNotThrowInvalidRangeExceptionWithNegativeFromKey() {}

  /**
   * The test takes a closed store for an empty one. A closed store of ours throws, since an error
   * must not look like "absent". So here a close is followed by an open of an emptied folder.
   */
  @Override
  @Test
  public void shouldRestore() {
    SessionStore<String, Long> store = sessionStore;
    sessionStore = Mockito.mock(AdditionalAnswers.delegatesTo(store));
    Mockito.doAnswer(
            close -> {
              store.close();
              Utils.delete(context.stateDir());
              store.init(context, store);
              return null;
            })
        .when(sessionStore)
        .close();
    super.shouldRestore();
    sessionStore = store;
  }
}
