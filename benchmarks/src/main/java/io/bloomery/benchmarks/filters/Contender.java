package io.bloomery.benchmarks.filters;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import io.bloomery.internal.filter.BlockedBloom;
import io.bloomery.internal.filter.RibbonBuilder;
import io.bloomery.internal.filter.RibbonFilter;
import io.bloomery.internal.filter.TableFilter;
import org.fastfilter.Filter;
import org.fastfilter.xor.Xor8;

/** The filters that are compared. One more takes a constant, and a case in {@link #build}. */
public enum Contender {
  BLOOMERY_BLOOM("Bloomery blocked Bloom"),
  BLOOMERY_RIBBON("Bloomery Ribbon"),
  BLOOMERY_TEXTBOOK("Bloomery BloomFilter"),
  GUAVA_BLOOM("Guava Bloom"),
  FASTFILTER_BLOOM("FastFilter blocked Bloom"),
  FASTFILTER_XOR("FastFilter Xor8");

  private static final int BLOOM_BITS_PER_KEY = 10;

  /** Textbook filters are sized by rate, and at this one they take that many bits. */
  private static final double BLOOM_RATE =
      Math.exp(-BLOOM_BITS_PER_KEY * Math.log(2) * Math.log(2));

  /** The false-positive rate of the xor filter, 1 in 256. */
  private static final int RIBBON_COLUMNS = 8;

  private static final long SEED = 1;

  final String label;

  Contender(String label) {
    this.label = label;
  }

  BuiltFilter build(long[] keys) {
    return switch (this) {
      case BLOOMERY_BLOOM -> ours(BlockedBloom.build(keys, BLOOM_BITS_PER_KEY, SEED));
      case BLOOMERY_RIBBON -> ours(ribbon(keys));
      case BLOOMERY_TEXTBOOK -> textbook(keys);
      case GUAVA_BLOOM -> guava(keys);
      case FASTFILTER_BLOOM ->
          fastFilter(org.fastfilter.bloom.BlockedBloom.construct(keys, BLOOM_BITS_PER_KEY));
      case FASTFILTER_XOR -> fastFilter(Xor8.construct(keys));
    };
  }

  /** As in a store, all columns are solved and only some are kept in memory. */
  private static RibbonFilter ribbon(long[] keys) {
    RibbonFilter whole = RibbonBuilder.build(keys, SEED);
    return whole.withWords((long) RIBBON_COLUMNS * whole.columnWords(), whole::column);
  }

  private static BuiltFilter ours(TableFilter filter) {
    return new BuiltFilter(filter::mayContain, filter.memoryBytes() * Byte.SIZE);
  }

  private static BuiltFilter fastFilter(Filter filter) {
    return new BuiltFilter(filter::mayContain, filter.getBitCount());
  }

  /** It takes no ready hash, so its times include XXH3 of the key's eight bytes. */
  private static BuiltFilter textbook(long[] keys) {
    var filter = io.bloomery.filter.BloomFilter.create(keys.length, BLOOM_RATE);
    for (long key : keys) {
      filter.add(key);
    }
    return new BuiltFilter(filter::mightContain, filter.bits());
  }

  /** Nor does Guava, whose hash is Murmur3. */
  private static BuiltFilter guava(long[] keys) {
    BloomFilter<Long> filter = BloomFilter.create(Funnels.longFunnel(), keys.length, BLOOM_RATE);
    for (long key : keys) {
      filter.put(key);
    }
    return new BuiltFilter(filter::mightContain, filter.serializedSize() * Byte.SIZE);
  }
}
