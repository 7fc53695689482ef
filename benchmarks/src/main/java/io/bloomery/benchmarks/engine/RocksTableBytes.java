package io.bloomery.benchmarks.engine;

import java.util.concurrent.atomic.AtomicLong;
import org.rocksdb.AbstractEventListener;
import org.rocksdb.TableFileCreationInfo;

/**
 * Adds up the tables that RocksDB writes. Its statistics would tell the same, but they slow every
 * put and get, while this costs one call a table on a background thread.
 */
final class RocksTableBytes extends AbstractEventListener {
  private final AtomicLong total = new AtomicLong();

  RocksTableBytes() {
    super(EnabledEventCallback.ON_TABLE_FILE_CREATED);
  }

  @Override
  public void onTableFileCreated(TableFileCreationInfo table) {
    total.addAndGet(table.getFileSize());
  }

  long total() {
    return total.get();
  }
}
