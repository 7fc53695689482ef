package io.bloomery.internal.budget;

import static java.util.Objects.requireNonNull;

import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.base.Uninterruptibly;
import io.bloomery.internal.budget.FilterBudget.Claim;
import io.bloomery.internal.filter.RibbonFilter;
import io.bloomery.internal.range.RangeFilter;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableTraffic;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.FilterPolicy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Keeps each Ribbon filter at the number of columns that the budget grants it. Filters shrink
 * before others grow, so the total stays within the budget. A table swaps in a new array, and gets
 * never wait. Range filters are let in here too, since they share the budget. Safe for many
 * threads.
 *
 * <p>The monitor guards the plan and the swaps. Columns are read outside it, so {@code stats()}
 * waits for no read. A new table's columns are read before readers see it, under the manifest lock.
 */
public final class FilterLoader {
  /** What a Ribbon filter loads under a policy that sets no budget. */
  private static final int DEFAULT_COLUMNS = 10;

  /** Traffic alone moves columns only if that leaves at most this share of the wasted reads. */
  private static final double WORTH_MOVING = 0.9;

  private static final int MIN_SAMPLES_PER_ROUND = 512;
  private static final int SAMPLES_PER_TABLE = 32;
  private static final int ROUNDS_REMEMBERED = 2;

  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  private record Plan(
      Tree tree,
      FilterPolicy policy,
      List<Table> tables,
      List<Claim> claims,
      long[] words,
      int samplesPerRound) {}

  private final MissHistory history = new MissHistory();
  private final Set<Table> damaged =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private final AtomicInteger samples = new AtomicInteger();

  /** The plan in force. Its samples for a round are 0 while there is nothing to adapt. */
  private volatile Plan current =
      new Plan(Tree.EMPTY, FilterPolicy.none(), List.of(), List.of(), new long[0], 0);

  /** From {@link #prepare} to {@link #settle}. Nothing may grow then. */
  private volatile boolean isChanging;

  private volatile boolean isRoundDue;

  /** Loads the filters of tables that were just opened, and throws if one is damaged. */
  public static void loadAtOpen(Tree tree, FilterPolicy policy) {
    Plan plan = new FilterLoader().observeAndPlan(tree, policy);
    for (int i = 0; i < plan.words.length; i++) {
      Table table = plan.tables.get(i);
      table.use(table.ribbonWith(plan.words[i]));
    }
  }

  /**
   * Makes ready for a tree or a policy that readers are about to see: new tables get their filters,
   * and the others make room. For the holder of the manifest lock, who must call {@link #settle}.
   */
  public void prepare(Tree tree, FilterPolicy policy) {
    Plan plan;
    Set<Table> visible;
    synchronized (this) {
      isChanging = true;
      plan = observeAndPlan(tree, policy);
      visible = plan.tables.isEmpty() ? Set.of() : new HashSet<>(current.tree.tables());
    }
    for (int i = 0; i < plan.words.length; i++) {
      Table table = plan.tables.get(i);
      if (!visible.contains(table)) {
        readMissing(table, plan.words[i]).ifPresent(table::use);
      }
    }
    adopt(plan);
  }

  /** Follows what readers now see, which is the old tree or policy if the change has failed. */
  public synchronized void settle(Tree tree, FilterPolicy policy) {
    isChanging = false;
    notifyAll();
    if (current.tree != tree || !current.policy.equals(policy)) {
      adopt(observeAndPlan(tree, policy));
    }
  }

  /** Lets go of all tables. */
  public void close() {
    settle(Tree.EMPTY, FilterPolicy.none());
  }

  /** Counts one sampled lookup. */
  public void countSample() {
    int needed = current.samplesPerRound;
    if (needed > 0 && Integer.remainderUnsigned(samples.incrementAndGet(), needed) == 0) {
      isRoundDue = true;
    }
  }

  /** Returns whether enough lookups have been sampled for {@link #adapt}. */
  public boolean isRoundDue() {
    return isRoundDue;
  }

  /** Moves columns to where the missing keys have been going. */
  public void adapt() {
    isRoundDue = false;
    if (adoptIfBetter()) {
      grow();
    }
  }

  private synchronized boolean adoptIfBetter() {
    if (isChanging) {
      return false;
    }
    Plan plan = observeAndPlan(current.tree, current.policy);
    long[] loaded = plan.claims.stream().mapToLong(Claim::loaded).toArray();
    boolean isBetter =
        FilterBudget.waste(plan.claims, plan.words)
            < WORTH_MOVING * FilterBudget.waste(plan.claims, loaded);
    if (isBetter) {
      adopt(plan);
    }
    return isBetter;
  }

  /** Returns how much memory the policy leaves for one more range filter. */
  synchronized long roomForRangeFilter() {
    return FilterBudget.bytesForRanges(current.policy, current.tree)
        - trimRangeFilters(current.tree, current.policy);
  }

  /**
   * Has scans ask a range filter, if there is still room for it. Ribbon filters shrink to match.
   */
  synchronized void admit(Table table, RangeFilter filter) {
    while (isChanging) {
      Uninterruptibly.waitOn(this);
    }
    if (filter.memoryBytes() <= roomForRangeFilter()) {
      table.rangeFilter().use(filter);
      adopt(observeAndPlan(current.tree, current.policy));
    }
  }

  /** Drops the range filters that the policy has no room for, and returns the bytes of the rest. */
  private static long trimRangeFilters(Tree tree, FilterPolicy policy) {
    long allowed = FilterBudget.bytesForRanges(policy, tree);
    long kept = 0;
    for (Table table : tree.tables()) {
      long bytes = table.rangeFilter().memoryBytes();
      if (kept + bytes <= allowed) {
        kept += bytes;
      } else {
        table.rangeFilter().giveUp();
      }
    }
    return kept;
  }

  /**
   * Gives {@code reader} the policy, and runs it again if another plan came into force meanwhile.
   * Under one plan filters only grow to their grants, so those that it sees add up within the
   * budget, though it holds no lock.
   */
  @SuppressWarnings("ReferenceEquality")
  public <T> T underOnePlan(Function<FilterPolicy, T> reader) {
    while (true) {
      Plan plan = adoptedPlan();
      T result = reader.apply(plan.policy);
      if (plan == adoptedPlan()) {
        return result;
      }
    }
  }

  /** The monitor keeps out a plan whose filters have not all shrunk yet. */
  private synchronized Plan adoptedPlan() {
    return current;
  }

  /** Takes in the traffic since the last call, and shares out the budget by it. */
  private Plan observeAndPlan(Tree planned, FilterPolicy under) {
    List<Table> all = planned.tables();
    long rangeBytes = trimRangeFilters(planned, under);
    OptionalLong budget =
        FilterBudget.bytes(
            under,
            () -> all.stream().mapToLong(table -> table.filterBlock().hashCount()).sum(),
            rangeBytes);
    int round = Math.max(MIN_SAMPLES_PER_ROUND, SAMPLES_PER_TABLE * all.size());
    boolean adapts = budget.isPresent() && all.stream().anyMatch(table -> table.ribbon() != null);

    if (!adapts) {
      history.clear();
    }
    double[] rates =
        adapts
            ? history.rates(
                planned, (double) ROUNDS_REMEMBERED * round * TableTraffic.SAMPLE_ONE_IN)
            : new double[all.size()];

    List<Table> tables = new ArrayList<>();
    List<Claim> claims = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      Table table = all.get(i);
      RibbonFilter ribbon = table.ribbon();
      if (ribbon != null) {
        long available = damaged.contains(table) ? ribbon.loadedWords() : ribbon.storedWords();
        tables.add(table);
        claims.add(
            new Claim(
                rates[i],
                ribbon.columnWords(),
                ribbon.codeBytes(),
                ribbon.loadedWords(),
                available));
      }
    }
    long[] words =
        budget.isPresent()
            ? FilterBudget.grant(
                claims, budget.getAsLong() - FilterBudget.bloomBytes(planned) - rangeBytes)
            : claims.stream()
                .mapToLong(
                    claim -> Math.min(DEFAULT_COLUMNS * claim.columnWords(), claim.available()))
                .toArray();
    return new Plan(planned, under, tables, claims, words, adapts ? round : 0);
  }

  /** Puts a plan in force, and shrinks the filters that it grants less. That reads nothing. */
  private synchronized void adopt(Plan plan) {
    current = plan;
    for (int i = 0; i < plan.words.length; i++) {
      Table table = plan.tables.get(i);
      if (plan.words[i] < loadedWords(table)) {
        table.use(table.ribbonWith(plan.words[i]));
      }
    }
  }

  /**
   * Loads what the plan in force grants. If another plan replaces it meanwhile, goes on with that.
   */
  @SuppressWarnings("ReferenceEquality") // An equal plan may be a later one.
  public void grow() {
    Plan plan;
    do {
      plan = current;
      for (int i = 0; i < plan.words.length && plan == current && !isChanging; i++) {
        grow(plan, i);
      }
    } while (plan != current);
  }

  @SuppressWarnings("ReferenceEquality")
  private void grow(Plan plan, int i) {
    Table table = plan.tables.get(i);
    Optional<RibbonFilter> larger = readMissing(table, plan.words[i]);
    synchronized (this) {
      if (plan == current && !isChanging) {
        larger.ifPresent(table::use);
      }
    }
  }

  /**
   * Returns the table's filter with so many words, if it has fewer and can read the rest. A column
   * that cannot be read costs reads and never an answer, so it does not stop the store.
   */
  private Optional<RibbonFilter> readMissing(Table table, long words) {
    if (words <= loadedWords(table) || !table.tryRetain()) {
      return Optional.empty();
    }
    try {
      return Optional.of(table.ribbonWith(words));
    } catch (StoreException e) {
      if (e instanceof CorruptionException) {
        damaged.add(table);
      }
      Diagnostics.warn("a table keeps a smaller filter than it was granted", e);
      return Optional.empty();
    } finally {
      table.release();
    }
  }

  private static long loadedWords(Table table) {
    return requireNonNull(table.ribbon()).loadedWords();
  }
}
