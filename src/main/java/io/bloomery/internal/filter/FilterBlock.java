package io.bloomery.internal.filter;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.options.FilterPolicy;
import io.bloomery.stats.FilterKind;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table's one filter block. It describes itself, so a reader needs no option to use it.
 *
 * @param prefixes which starts of the keys it holds beside the keys
 * @param hashCount how many keys and prefixes it was built from
 * @param filter the filter, or null if the table was written without one
 */
public record FilterBlock(PrefixRule prefixes, int hashCount, @Nullable TableFilter filter) {
  /** With fewer, a Ribbon filter's words of 64 slots would be poorly filled. */
  public static final int MIN_RIBBON_HASHES = 256;

  /** Generous, since it costs little: at 10, one tiny run would waste more than all the others. */
  public static final int SMALL_TABLE_BITS_PER_KEY = 24;

  private static final int NONE = 0;
  private static final int BLOOM = 1;
  private static final int RIBBON = 2;

  /** Builds the filter that {@code policy} asks for. */
  public static FilterBlock build(
      FilterPolicy policy, PrefixRule prefixes, long[] hashes, long seed) {
    TableFilter filter =
        switch (policy.kind()) {
          case NONE -> null;
          case BLOOM -> BlockedBloom.build(hashes, policy.parameter(), seed);
          case BLOOM_FOR_RATE -> BlockedBloom.buildForRate(hashes, policy.parameter(), seed);
          case RIBBON, RIBBON_WITHIN ->
              hashes.length < MIN_RIBBON_HASHES
                  ? BlockedBloom.build(hashes, SMALL_TABLE_BITS_PER_KEY, seed)
                  : RibbonBuilder.build(hashes, seed);
        };
    return new FilterBlock(filter == null ? PrefixRule.NONE : prefixes, hashes.length, filter);
  }

  /** Returns whether building this block again under these settings would gain nothing. */
  public boolean follows(FilterPolicy policy, PrefixRule wanted) {
    if (filter != null && !prefixes.equals(wanted)) {
      return false;
    }
    return switch (policy.kind()) {
      case NONE -> filter == null;
      case BLOOM -> isBloomOf(policy.parameter());
      case BLOOM_FOR_RATE ->
          filter instanceof BlockedBloom bloom && bloom.suits(hashCount, policy.parameter());
      case RIBBON, RIBBON_WITHIN ->
          hashCount < MIN_RIBBON_HASHES
              ? isBloomOf(SMALL_TABLE_BITS_PER_KEY)
              : filter instanceof RibbonFilter;
    };
  }

  private boolean isBloomOf(double bitsPerKey) {
    return filter instanceof BlockedBloom
        && filter.memoryBytes() == BlockedBloom.bytesFor(hashCount, bitsPerKey);
  }

  public FilterKind kind() {
    return filter == null ? FilterKind.NONE : filter.kind();
  }

  public void writeTo(ByteWriter out) {
    out.writeByte(
        switch (kind()) {
          case NONE -> NONE;
          case BLOOM -> BLOOM;
          case RIBBON -> RIBBON;
        });
    prefixes.writeTo(out);
    out.writeVarint(hashCount);
    if (filter != null) {
      filter.writeTo(out);
    }
  }

  public static FilterBlock readFrom(ByteReader in) {
    return readFrom(in, PrefixRule::readFrom);
  }

  /** As above, for a format that stores its prefix rule in another way. */
  public static FilterBlock readFrom(ByteReader in, Function<ByteReader, PrefixRule> ruleReader) {
    int kind = in.readByte();
    PrefixRule prefixes = ruleReader.apply(in);
    int hashCount = in.readVarint(Integer.MAX_VALUE);
    TableFilter filter =
        switch (kind) {
          case NONE -> null;
          case BLOOM -> BlockedBloom.readFrom(in);
          case RIBBON -> RibbonFilter.readFrom(in);
          default -> throw new MalformedException("the filter is of unknown kind " + kind);
        };
    return new FilterBlock(prefixes, hashCount, filter);
  }
}
