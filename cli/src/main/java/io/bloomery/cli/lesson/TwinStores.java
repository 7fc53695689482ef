package io.bloomery.cli.lesson;

import io.bloomery.Store;
import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.scratch.ScratchFolder;
import io.bloomery.cli.scratch.WorkOnCue;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Two temporary stores that get the same writes, one with filters and one without. Neither has a
 * block cache.
 */
final class TwinStores {
  private final WorkOnCue work = new WorkOnCue();
  private final List<Store> stores = new ArrayList<>();
  private final Path folder;

  private TwinStores(Path folder) {
    this.folder = folder;
  }

  static void with(Options.Builder options, Consumer<TwinStores> lesson) {
    try (ScratchFolder first = new ScratchFolder();
        ScratchFolder second = new ScratchFolder()) {
      TwinStores twins = new TwinStores(first.path());
      options.blockCacheBytes(0);
      try (Store filtered = twins.work.open(first.path(), options);
          Store unfiltered = twins.work.open(second.path(), options.filter(FilterPolicy.none()))) {
        twins.stores.addAll(List.of(filtered, unfiltered));
        lesson.accept(twins);
      }
    }
  }

  /** Changes both stores, and lets them finish the work that this causes. */
  void change(Consumer<Store> change) {
    stores.forEach(change);
    work.catchUp();
  }

  Stats stats() {
    return stores.get(0).stats();
  }

  Inspection inspect() {
    return new Inspection(stores.get(0), folder);
  }

  /** Returns the blocks that a get reads for each of some missing keys. */
  double readsPerMiss(boolean withFilters, List<byte[]> missing) {
    Store store = stores.get(withFilters ? 0 : 1);
    Stats before = store.stats();
    missing.forEach(store::get);
    return (double) store.stats().minus(before).blockReads() / missing.size();
  }
}
