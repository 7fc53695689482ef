package io.bloomery.cli.report;

import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.inspect.Visit;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.FilterMemory;
import io.bloomery.stats.Explanation;
import io.bloomery.stats.Explanation.Outcome;
import io.bloomery.stats.TableStats;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Looks keys up one by one, counts what each table answered, and keeps a lookup of each kind. */
final class Survey {
  enum Kind {
    HIT("A hit", "The key is present"),
    REJECTED("A rejected miss", "The key is absent"),
    FALSE_POSITIVE("A false positive", "The key is absent"),
    UNFILTERED("A miss with no filter", "The key is absent"),
    DELETED("A deleted key", "The key was deleted, and so is absent"),
    EXPIRED("An expired key", "The key has expired, and so is absent"),
    RANGE_DELETED("A key in a deleted range", "The key is absent");

    final String title;
    final String answer;

    Kind(String title, String answer) {
      this.title = title;
      this.answer = answer;
    }
  }

  /** How a lookup ends. Only a missing key has no entry at all. */
  enum Ending {
    FOUND("found"),
    DELETED("deleted"),
    EXPIRED("expired"),
    RANGE_DELETED("in a deleted range"),
    MISSING("missing");

    final String words;

    Ending(String words) {
      this.words = words;
    }
  }

  /** What one table's filter was asked. */
  static final class Tally {
    long checks;

    /** The checks for a key that the table lacks: only these can be wrong. */
    long misses;

    long falsePositives;
  }

  private final Inspection store;
  private final KeyFlags keys;
  private final Map<String, Tally> tallies = new HashMap<>();
  private final Map<Ending, Long> endings = new EnumMap<>(Ending.class);
  private final Map<Kind, Walk> examples = new EnumMap<>(Kind.class);
  private final Map<Kind, Long> reaches = new EnumMap<>(Kind.class);
  private long neededReads;
  private long readsOfMissingKeys;

  Survey(Inspection store, KeyFlags keys) {
    this.store = store;
    this.keys = keys;
  }

  void lookUp(byte[] key) {
    Explanation lookup = store.explain(key);
    List<Explanation.Step> steps = lookup.steps();
    Explanation.Step last = steps.get(steps.size() - 1);
    Ending ending =
        switch (last.outcome()) {
          case FOUND -> Ending.FOUND;
          case EXPIRED -> Ending.EXPIRED;
          case DELETED ->
              store.hidingRange(key, lookup) == null ? Ending.DELETED : Ending.RANGE_DELETED;
          case OUT_OF_RANGE, REJECTED_BY_FILTER, NO_FILTER, FALSE_POSITIVE -> Ending.MISSING;
        };
    endings.merge(ending, 1L, Long::sum);
    // A range deletion answers in place of its table's filter and blocks.
    steps.subList(0, steps.size() - (ending == Ending.RANGE_DELETED ? 1 : 0)).forEach(this::tally);
    if (ending == Ending.MISSING) {
      readsOfMissingKeys += steps.stream().mapToLong(step -> step.blocks().size()).sum();
    } else if (ending != Ending.RANGE_DELETED) {
      neededReads += last.blocks().size();
    }
    switch (ending) {
      case FOUND -> keep(Kind.HIT, key, lookup);
      case DELETED -> keep(Kind.DELETED, key, lookup);
      case EXPIRED -> keep(Kind.EXPIRED, key, lookup);
      case RANGE_DELETED -> keep(Kind.RANGE_DELETED, key, lookup);
      case MISSING -> keepMiss(key, lookup);
    }
  }

  private void tally(Explanation.Step step) {
    TableStats table = step.table();
    Outcome outcome = step.outcome();
    if (table != null && FilterMemory.forGets(table) > 0 && outcome != Outcome.OUT_OF_RANGE) {
      Tally tally = tallyOf(table);
      boolean isWrong = outcome == Outcome.FALSE_POSITIVE;
      tally.checks++;
      tally.misses += isWrong || outcome == Outcome.REJECTED_BY_FILTER ? 1 : 0;
      tally.falsePositives += isWrong ? 1 : 0;
    }
  }

  private void keepMiss(byte[] key, Explanation lookup) {
    if (aTableAnswered(lookup, Outcome.FALSE_POSITIVE)) {
      keep(Kind.FALSE_POSITIVE, key, lookup);
    } else if (aTableAnswered(lookup, Outcome.NO_FILTER)) {
      keep(Kind.UNFILTERED, key, lookup);
    } else if (aTableAnswered(lookup, Outcome.REJECTED_BY_FILTER)) {
      keep(Kind.REJECTED, key, lookup);
    }
  }

  private static boolean aTableAnswered(Explanation lookup, Outcome outcome) {
    return lookup.steps().stream()
        .filter(step -> step.outcome() == outcome)
        .flatMap(step -> Stream.ofNullable(step.table()))
        .anyMatch(table -> table.blocks() > 0);
  }

  /** Of each kind, the first lookup that reaches the most tables has the most to show. */
  private void keep(Kind kind, byte[] key, Explanation lookup) {
    long reach =
        lookup.steps().stream().filter(step -> step.outcome() != Outcome.OUT_OF_RANGE).count();
    if (reach > reaches.getOrDefault(kind, -1L)) {
      reaches.put(kind, reach);
      examples.put(kind, walk(kind, key, lookup));
    }
  }

  private Walk walk(Kind kind, byte[] key, Explanation lookup) {
    List<Visit> visits = store.visits(key, lookup);
    String reads = Visit.blockReads(visits);
    byte[] value = lookup.value();
    Html answer = new Html();
    if (value == null || value.length == 0) {
      answer.add(
          "{}{}. That took {}.", kind.answer, value == null ? "" : ", with an empty value", reads);
    } else {
      answer.add("The value is <code>{}</code>. That took {}.", Escaping.brief(value), reads);
    }
    String shown = Escaping.shortened(keys.showKey(key), Escaping.BRIEF_CHARACTERS);
    return new Walk(
        kind.title,
        new Html().add("<h3>get <code>{}</code></h3>", shown),
        visits.stream().map(this::step).toList(),
        answer);
  }

  private Walk.Step step(Visit visit) {
    Tone tone =
        visit.isWasted()
            ? Tone.COSTLY
            : visit.isAnswer() ? Tone.FOUND : visit.probe() != null ? Tone.GOOD : Tone.QUIET;
    List<String> details = visit.details(bound -> keys.quote(bound, Escaping.BRIEF_CHARACTERS));
    return new Walk.Step(visit.place(), tone, visit.verdict(), details, visit.probe());
  }

  Tally tallyOf(TableStats table) {
    return tallies.computeIfAbsent(table.fileName(), name -> new Tally());
  }

  /** Returns the filter checks for a key that the table lacked. */
  long misses() {
    return tallies.values().stream().mapToLong(tally -> tally.misses).sum();
  }

  boolean metFalsePositives() {
    return tallies.values().stream().anyMatch(tally -> tally.falsePositives > 0);
  }

  long count(Ending ending) {
    return endings.getOrDefault(ending, 0L);
  }

  Map<Kind, Walk> examples() {
    return examples;
  }

  /** Returns the reads that found an entry for their key, live or dead. No filter saves those. */
  long neededReads() {
    return neededReads;
  }

  /** Returns the blocks read for each missing key, or NaN if there was none. */
  double wastedReadsPerMiss() {
    return (double) readsOfMissingKeys / count(Ending.MISSING);
  }
}
