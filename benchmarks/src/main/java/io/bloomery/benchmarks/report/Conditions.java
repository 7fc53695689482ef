package io.bloomery.benchmarks.report;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A section's conditions, taken apart so that the page can say once what sections share.
 *
 * @param platform the machine, and the versions of all but Bloomery
 * @param commit Bloomery's version, or empty if the conditions name none
 */
record Conditions(List<String> platform, String commit) {
  private static final Pattern PARTS =
      Pattern.compile("(.+)\\. (Java \\S+), (Bloomery \\S+), (RocksDB JNI \\S+)\\.");

  static Conditions of(SectionResult section) {
    Matcher parts = PARTS.matcher(section.conditions());
    return parts.matches()
        ? new Conditions(List.of(parts.group(1), parts.group(2), parts.group(4)), parts.group(3))
        : new Conditions(List.of(section.conditions().replaceFirst("\\.$", "")), "");
  }

  /** Returns the platform of the most sections, and of the earliest among equals. */
  static List<String> usualPlatform(List<SectionResult> sections) {
    List<List<String>> all = sections.stream().map(section -> of(section).platform()).toList();
    return Collections.max(
        all, Comparator.comparingInt(platform -> Collections.frequency(all, platform)));
  }

  /** Returns the commit and whatever differs from the usual platform, each with a full stop. */
  String apartFrom(List<String> usual) {
    return Stream.concat(platform.stream().filter(part -> !usual.contains(part)), Stream.of(commit))
        .filter(part -> !part.isEmpty())
        .map(part -> part + ". ")
        .collect(Collectors.joining());
  }
}
