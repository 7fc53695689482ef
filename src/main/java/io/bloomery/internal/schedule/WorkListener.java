package io.bloomery.internal.schedule;

import io.bloomery.internal.compaction.Compaction;
import io.bloomery.internal.table.Table;
import java.util.List;

/**
 * Hears of each flush and merge once it has taken effect, on the thread that did it. The tool tells
 * students of them. A table may be closed after the call, so keep only its figures.
 */
public interface WorkListener {
  WorkListener NONE = new WorkListener() {};

  /** The memtable is about to be flushed before it is full, and unasked. */
  default void flushingEarly() {}

  /** No table is written if all the entries were dead. */
  default void flushed(List<Table> written) {}

  default void merged(Compaction plan, List<Table> read, List<Table> written) {}
}
