package io.bloomery.benchmarks.engine;

import java.util.concurrent.atomic.AtomicLong;
import org.rocksdb.AbstractEventListener;
import org.rocksdb.TableFileCreationInfo;
import org.rocksdb.TableFileCreationReason;

/**
 * Adds up the tables that RocksDB writes. Its statistics would tell the same, but they slow every
 * put and get, while this costs one call a table on a background thread.
 */
final class RocksTableBytes extends AbstractEventListener {
  private final AtomicLong flushed = new AtomicLong();
  private final AtomicLong compacted = new AtomicLong();

  RocksTableBytes() {
    super(EnabledEventCallback.ON_TABLE_FILE_CREATED);
  }

  @Override
  public void onTableFileCreated(TableFileCreationInfo table) {
    AtomicLong total =
        table.getReason() == TableFileCreationReason.COMPACTION ? compacted : flushed;
    total.addAndGet(table.getFileSize());
  }

  long byFlushes() {
    return flushed.get();
  }

  long byCompactions() {
    return compacted.get();
  }
}
