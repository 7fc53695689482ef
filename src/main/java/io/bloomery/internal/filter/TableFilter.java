package io.bloomery.internal.filter;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.stats.FilterKind;
import java.util.function.BiConsumer;

/** The filter of one table, as it is in memory. Immutable. */
public interface TableFilter {
  /** Returns false only if the filter was not built from {@code hash}. */
  boolean mayContain(long hash);

  /** As above, for a caller that already has the hash's {@link #placeOf place}. */
  default boolean mayContain(long hash, int place) {
    return mayContain(hash);
  }

  /**
   * Returns where in this filter's memory {@code hash} will be looked up, without reading there.
   */
  int placeOf(long hash);

  /** Starts the memory at such a place on its way to the processor's cache. */
  void prefetch(int place);

  /** Returns the bits that {@link #mayContain} looks at. This is for people, and is slow. */
  FilterProbe probe(long hash);

  /** Names the fields that {@link #writeTo} writes, less the bits themselves. */
  void describe(BiConsumer<String, Object> fields);

  FilterKind kind();

  long memoryBytes();

  /** Returns the chance that a hash which was never added is answered "maybe". */
  double falsePositiveRate();

  /** Appends the fields that follow the filter block's common header. */
  void writeTo(ByteWriter out);
}
