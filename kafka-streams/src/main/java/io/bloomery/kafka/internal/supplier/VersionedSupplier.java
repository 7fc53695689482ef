package io.bloomery.kafka.internal.supplier;

import io.bloomery.kafka.internal.state.StoreMetrics;
import io.bloomery.kafka.internal.store.Versions;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.VersionedBytesStoreSupplier;

/** Makes versioned stores of one name. */
public record VersionedSupplier(String name, long historyRetentionMs)
    implements VersionedBytesStoreSupplier {
  @Override
  public KeyValueStore<Bytes, byte[]> get() {
    return new Versions(name, historyRetentionMs);
  }

  @Override
  public String metricsScope() {
    return StoreMetrics.SCOPE;
  }
}
