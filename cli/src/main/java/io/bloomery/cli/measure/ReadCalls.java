package io.bloomery.cli.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Linux's own count of this thread's read calls: a witness that owes nothing to the store. */
final class ReadCalls {
  private static final Path COUNTERS = Path.of("/proc/thread-self/io");
  private static final Pattern READ_CALLS = Pattern.compile("syscr: (\\d+)");

  private ReadCalls() {}

  /** Runs the work, and returns the read calls that it made, or empty if nobody counts them. */
  static OptionalLong during(Runnable work) {
    OptionalLong first = soFar();
    OptionalLong before = soFar();
    work.run();
    OptionalLong after = soFar();
    // Looking takes read calls too, so a count that stands still is not being kept.
    if (first.isEmpty() || before.isEmpty() || after.isEmpty() || first.equals(before)) {
      return OptionalLong.empty();
    }
    long costOfLooking = before.getAsLong() - first.getAsLong();
    return OptionalLong.of(after.getAsLong() - before.getAsLong() - costOfLooking);
  }

  private static OptionalLong soFar() {
    try {
      Matcher count = READ_CALLS.matcher(Files.readString(COUNTERS));
      return count.find() ? OptionalLong.of(Long.parseLong(count.group(1))) : OptionalLong.empty();
    } catch (IOException notLinux) {
      return OptionalLong.empty();
    }
  }
}
