package io.bloomery.cli.report;

import static java.util.Objects.requireNonNull;

import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.inspect.Visit;
import io.bloomery.cli.text.Escaping;
import io.bloomery.stats.Explanation;
import io.bloomery.stats.Explanation.Outcome;
import io.bloomery.stats.TableStats;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks keys up one by one, counts what each table answered, and keeps a lookup of each kind. */
final class Survey {
  enum Kind {
    HIT("A hit"),
    REJECTED("A rejected miss"),
    FALSE_POSITIVE("A false positive"),
    UNFILTERED("A miss with no filter"),
    GONE("A deleted or expired key"),
    RANGE_DELETED("A key in a deleted range");

    final String title;

    Kind(String title) {
      this.title = title;
    }
  }

  /** A real lookup to step through. */
  record Example(String key, List<Visit> visits, @Nullable String value, long reach) {}

  /** The filter checks of one table for keys that it lacks. */
  static final class Tally {
    long checks;
    long falsePositives;
  }

  private final Inspection store;
  private final KeyFlags keys;
  private final Map<String, Tally> tallies = new HashMap<>();
  private final Map<Kind, Example> examples = new EnumMap<>(Kind.class);
  private long misses;
  private long wastedReads;

  Survey(Inspection store, KeyFlags keys) {
    this.store = store;
    this.keys = keys;
  }

  List<String> detailsOf(Visit visit) {
    return visit.details(bound -> keys.quote(bound, Escaping.BRIEF_CHARACTERS));
  }

  void lookUp(byte[] key) {
    Explanation lookup = store.explain(key);
    Kind kind = null;
    long blocks = 0;
    for (Explanation.Step step : lookup.steps()) {
      TableStats table = step.table();
      Outcome outcome = step.outcome();
      blocks += step.blocks().size();
      if (table != null
          && (outcome == Outcome.REJECTED_BY_FILTER || outcome == Outcome.FALSE_POSITIVE)) {
        Tally tally = tallyOf(table);
        tally.checks++;
        tally.falsePositives += outcome == Outcome.FALSE_POSITIVE ? 1 : 0;
        kind =
            outcome == Outcome.FALSE_POSITIVE
                ? Kind.FALSE_POSITIVE
                : kind == null ? Kind.REJECTED : kind;
      } else if (outcome == Outcome.NO_FILTER && !step.blocks().isEmpty()) {
        kind = Kind.UNFILTERED;
      }
    }
    byte[] value = lookup.value();
    Outcome last = lookup.steps().get(lookup.steps().size() - 1).outcome();
    if (last == Outcome.DELETED || last == Outcome.EXPIRED) {
      // The read that finds such an entry is not wasted: no filter could have saved it.
      kind = store.hidingRange(key, lookup) == null ? Kind.GONE : Kind.RANGE_DELETED;
    } else if (value == null) {
      misses++;
      wastedReads += blocks;
    }
    if (value != null || (kind != null && (kind != Kind.REJECTED || blocks == 0))) {
      keep(value != null ? Kind.HIT : requireNonNull(kind), key, lookup);
    }
  }

  /** Of each kind, the first lookup that reaches the most tables has the most to show. */
  private void keep(Kind kind, byte[] key, Explanation lookup) {
    Example kept = examples.get(kind);
    long reach =
        lookup.steps().stream().filter(step -> step.outcome() != Outcome.OUT_OF_RANGE).count();
    if (kept == null || kept.reach < reach) {
      byte[] value = lookup.value();
      examples.put(
          kind,
          new Example(
              Escaping.shortened(keys.showKey(key), Escaping.BRIEF_CHARACTERS),
              store.visits(key, lookup),
              value == null ? null : Escaping.brief(value),
              reach));
    }
  }

  Tally tallyOf(TableStats table) {
    return tallies.computeIfAbsent(table.fileName(), name -> new Tally());
  }

  long checks() {
    return tallies.values().stream().mapToLong(tally -> tally.checks).sum();
  }

  boolean metFalsePositives() {
    return tallies.values().stream().anyMatch(tally -> tally.falsePositives > 0);
  }

  Map<Kind, Example> examples() {
    return examples;
  }

  /**
   * Returns the blocks read for each key that the store has no entry for, or NaN if there was none.
   */
  double wastedReadsPerMiss() {
    return (double) wastedReads / misses;
  }
}
