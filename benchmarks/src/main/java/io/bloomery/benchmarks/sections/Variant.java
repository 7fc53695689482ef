package io.bloomery.benchmarks.sections;

import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Filter;
import io.bloomery.benchmarks.engine.Settings;
import java.util.List;

/** An engine with a kind of filter. */
record Variant(EngineKind engine, Filter filter) {
  static final String BLOOMERY = EngineKind.BLOOMERY.title();
  static final String ROCKSDB = EngineKind.ROCKSDB.title();
  static final Variant BLOOM = new Variant(EngineKind.BLOOMERY, Filter.BLOOM);
  static final Variant RIBBON = new Variant(EngineKind.BLOOMERY, Filter.RIBBON);
  static final Variant UNFILTERED = new Variant(EngineKind.BLOOMERY, Filter.NONE);
  static final Variant ROCKS_BLOOM = new Variant(EngineKind.ROCKSDB, Filter.BLOOM);
  static final Variant ROCKS_RIBBON = new Variant(EngineKind.ROCKSDB, Filter.RIBBON);
  static final List<Variant> FILTERED = List.of(RIBBON, BLOOM, ROCKS_RIBBON, ROCKS_BLOOM);
  static final List<Variant> OURS = List.of(RIBBON, BLOOM, UNFILTERED);
  static final List<Variant> ALL =
      List.of(
          RIBBON,
          BLOOM,
          UNFILTERED,
          ROCKS_RIBBON,
          ROCKS_BLOOM,
          new Variant(EngineKind.ROCKSDB, Filter.NONE));

  static String label(EngineKind engine) {
    return engine.title();
  }

  String label() {
    return label(engine)
        + switch (filter) {
          case NONE -> " unfiltered";
          case BLOOM -> " Bloom";
          case RIBBON -> " Ribbon";
        };
  }

  Settings settings(long cacheBytes) {
    return Settings.forFixedTree(filter, Plan.BITS_PER_KEY, cacheBytes);
  }
}
