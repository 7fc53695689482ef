package io.bloomery.options;

import io.bloomery.internal.base.Checks;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which filter each new table gets. A policy never changes an answer, only how many blocks are read
 * to reach it. Tables describe their own filters, so those written under another policy keep
 * working.
 *
 * <p>Immutable, and safe to share between threads and stores.
 */
public final class FilterPolicy {
  private static final double MAX_BITS_PER_KEY = 100;
  private static final double MIN_RATE = 1e-9;

  /** The factory method that made a policy. Later versions may add kinds. */
  public enum Kind {
    /** See {@link FilterPolicy#none}. */
    NONE,
    /** See {@link FilterPolicy#bloom}. */
    BLOOM,
    /** See {@link FilterPolicy#bloomForRate}. */
    BLOOM_FOR_RATE,
    /** See {@link FilterPolicy#ribbon}. */
    RIBBON,
    /** See {@link FilterPolicy#ribbonWithin}. */
    RIBBON_WITHIN
  }

  private final Kind kind;
  private final double parameter;

  private FilterPolicy(Kind kind, double parameter) {
    this.kind = kind;
    this.parameter = parameter;
  }

  /** Writes no filters: a get reads a block from every table whose key range covers the key. */
  public static FilterPolicy none() {
    return new FilterPolicy(Kind.NONE, 0);
  }

  /**
   * Gives each table a Bloom filter of this size. The default, 10 bits a key, lets about 1% of
   * missing keys through.
   *
   * @throws IllegalArgumentException unless {@code bitsPerKey} is above 0 and at most 100
   */
  public static FilterPolicy bloom(double bitsPerKey) {
    if (!(bitsPerKey > 0 && bitsPerKey <= MAX_BITS_PER_KEY)) {
      throw new IllegalArgumentException(
          "bitsPerKey must be above 0 and at most 100, but is " + bitsPerKey);
    }
    return new FilterPolicy(Kind.BLOOM, bitsPerKey);
  }

  /**
   * Gives each table a Bloom filter just large enough to let through no more than this share of the
   * missing keys that reach it. For 1%, pass 0.01.
   *
   * @throws IllegalArgumentException unless the rate is at least 1e-9 and below 1
   */
  public static FilterPolicy bloomForRate(double falsePositiveRate) {
    if (!(falsePositiveRate >= MIN_RATE && falsePositiveRate < 1)) {
      throw new IllegalArgumentException(
          "falsePositiveRate must be at least 1e-9 and below 1, but is " + falsePositiveRate);
    }
    return new FilterPolicy(Kind.BLOOM_FOR_RATE, falsePositiveRate);
  }

  /**
   * Gives tables Ribbon filters, which share one budget of this many bits for each key in the
   * store. The store spends it where it saves the most reads: on small runs, and on the tables that
   * missing keys have lately been reaching. More than 20 bits a key are never needed.
   *
   * <p>A table of under 256 keys gets a Bloom filter of 24 bits a key. Bloom filters are charged to
   * the budget first, and stay loaded even if they exceed it. If too little is left, some tables go
   * unfiltered; {@code Stats} reports both.
   *
   * @throws IllegalArgumentException if {@code averageBitsPerKey} is negative or not finite
   */
  public static FilterPolicy ribbon(double averageBitsPerKey) {
    if (!(averageBitsPerKey >= 0 && Double.isFinite(averageBitsPerKey))) {
      throw new IllegalArgumentException(
          "averageBitsPerKey must be finite and not negative, but is " + averageBitsPerKey);
    }
    return new FilterPolicy(Kind.RIBBON, averageBitsPerKey);
  }

  /**
   * As {@link #ribbon}, with a budget in bytes that stays the same as the store grows.
   *
   * @throws IllegalArgumentException if {@code bytes} is negative
   */
  public static FilterPolicy ribbonWithin(long bytes) {
    return new FilterPolicy(
        Kind.RIBBON_WITHIN, (double) Checks.inRange(bytes, 0, Long.MAX_VALUE, "bytes"));
  }

  /** Returns which factory method made this policy. */
  public Kind kind() {
    return kind;
  }

  /** Returns the number that was passed to the factory method, or 0 for {@link #none}. */
  public double parameter() {
    return parameter;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FilterPolicy that
        && kind == that.kind
        && Double.compare(parameter, that.parameter) == 0;
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, parameter);
  }

  @Override
  public String toString() {
    return switch (kind) {
      case NONE -> "none()";
      case BLOOM -> "bloom(" + parameter + ")";
      case BLOOM_FOR_RATE -> "bloomForRate(" + parameter + ")";
      case RIBBON -> "ribbon(" + parameter + ")";
      case RIBBON_WITHIN -> "ribbonWithin(" + (long) parameter + ")";
    };
  }
}
