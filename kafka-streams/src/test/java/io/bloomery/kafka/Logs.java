package io.bloomery.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** What reaches SLF4J, whose logger in these tests prints to standard error. */
final class Logs {
  private Logs() {}

  static List<String> warningsOf(Runnable action) {
    PrintStream before = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true, UTF_8));
    try {
      action.run();
    } finally {
      System.setErr(before);
    }
    return printed
        .toString(UTF_8)
        .lines()
        .filter(line -> line.contains("] WARN io.bloomery"))
        .toList();
  }
}
