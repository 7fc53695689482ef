package io.bloomery.cli.data;

import io.bloomery.Store;
import io.bloomery.cli.input.Refusal;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.scratch.ScratchFolder;
import io.bloomery.cli.text.ToolException;
import io.bloomery.error.StoreException;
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
  private static final long MAX_BYTES_IN_MEMORY = 8 << 20;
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
    byte[] line;
    try {
      line = replace(key, ByteBuffer.allocate(Long.BYTES).putLong(rows.line()).array());
    } catch (ToolException | StoreException e) {
      throw new ToolException(
          "cannot check that no key repeats, which --key would spare: " + e.getMessage(), e);
    }
    if (line != null) {
      throw rows.repeatedKey(key, ByteBuffer.wrap(line).getLong());
    }
  }

  /** Returns what the temporary store had for the key. */
  private byte @Nullable [] replace(byte[] key, byte[] line) {
    if (later == null) {
      folder = new ScratchFolder();
      Options.Builder small = Options.builder().memtableBytes(4 << 20).blockCacheBytes(0);
      later = Store.open(folder.path(), small.writeAheadLog(false).build());
    }
    byte[] earlier = later.get(key);
    later.put(key, line);
    return earlier;
  }

  /** Forgets the keys. A second close does nothing. */
  @Override
  public void close() {
    first.clear();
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
