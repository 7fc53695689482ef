package io.bloomery.cli.data;

import io.bloomery.Store;
import io.bloomery.cli.input.Refusal;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.scratch.ScratchFolder;
import io.bloomery.options.Options;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Proves that no key of a file repeats, where {@link RepeatedKeys} can only estimate. It keeps each
 * key with its line: the first in memory, and the others in a temporary store, whose filters answer
 * for nearly every new key.
 */
final class DistinctKeys implements AutoCloseable {
  private static final long MAX_BYTES_IN_MEMORY = 16 << 20;
  private static final int BYTES_AN_ENTRY = 140;

  private final Map<ByteBuffer, Long> first = new HashMap<>();
  private long bytesInMemory;
  private @Nullable ScratchFolder folder;
  private @Nullable Store later;

  /** Takes the key of the row that was last read, and throws a {@link Refusal} if it is not new. */
  void add(byte[] key, RowSource rows) {
    Long earlier = first.get(ByteBuffer.wrap(key));
    if (earlier != null) {
      throw rows.repeatedKey(key, earlier);
    }
    if (bytesInMemory < MAX_BYTES_IN_MEMORY) {
      first.put(ByteBuffer.wrap(key), rows.line());
      bytesInMemory += BYTES_AN_ENTRY + key.length;
      return;
    }
    if (later == null) {
      folder = new ScratchFolder();
      later =
          Store.open(
              folder.path(), Options.builder().writeAheadLog(false).blockCacheBytes(0).build());
    }
    byte[] line = later.get(key);
    if (line != null) {
      throw rows.repeatedKey(key, ByteBuffer.wrap(line).getLong());
    }
    later.put(key, ByteBuffer.allocate(Long.BYTES).putLong(rows.line()).array());
  }

  @Override
  public void close() {
    try {
      if (later != null) {
        later.close();
      }
    } finally {
      if (folder != null) {
        folder.close();
      }
    }
  }
}
