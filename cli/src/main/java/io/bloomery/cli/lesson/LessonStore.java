package io.bloomery.cli.lesson;

import io.bloomery.Store;
import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.scratch.ScratchFolder;
import io.bloomery.cli.scratch.WorkOnCue;
import io.bloomery.internal.schedule.WorkListener;
import io.bloomery.options.Options;
import io.bloomery.stats.Stats;
import java.util.List;
import java.util.function.Consumer;

/** A temporary store with no block cache, which flushes and merges only within {@link #change}. */
final class LessonStore implements AutoCloseable {
  private final ScratchFolder folder = new ScratchFolder();
  private final WorkOnCue work;
  private final Store store;

  LessonStore(Options.Builder options) {
    this(options, WorkListener.NONE);
  }

  LessonStore(Options.Builder options, WorkListener listener) {
    work = new WorkOnCue(listener);
    try {
      store = work.open(folder.path(), options.blockCacheBytes(0));
    } catch (RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  /** Uses the store, and lets it finish the work that has become due. */
  void change(Consumer<Store> change) {
    change.accept(store);
    work.catchUp();
  }

  Stats stats() {
    return store.stats();
  }

  Inspection inspect() {
    return new Inspection(store, folder.path());
  }

  /** Returns the blocks that some reads cost. */
  long blocksRead(Consumer<Store> reads) {
    Stats before = store.stats();
    reads.accept(store);
    return store.stats().minus(before).blockReads();
  }

  /** Returns the blocks that a get reads for each of some missing keys. */
  double readsPerMiss(List<byte[]> missing) {
    return (double) blocksRead(store -> missing.forEach(store::get)) / missing.size();
  }

  @Override
  public void close() {
    try (folder) {
      store.close();
    }
  }
}
