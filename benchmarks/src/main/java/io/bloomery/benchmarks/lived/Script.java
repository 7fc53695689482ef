package io.bloomery.benchmarks.lived;

import java.util.Locale;

/** The steps of one use, which are the same for every engine. */
interface Script {
  /** Asks the question and says what is done, for the note above the table. */
  String method();

  /** Does it on stores from {@code opener}, and reports to {@code figures}. */
  void run(Opener opener, Figures figures);

  /** Writes a count for a note, the same in every locale. */
  static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }
}
