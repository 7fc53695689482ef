package io.bloomery.benchmarks.lived;

import java.util.Locale;

/** The uses, in the order in which they run and are shown. */
public enum Use {
  DELETES,
  QUEUE,
  WEEK,
  LARGE;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  Script script(Scale scale) {
    return switch (this) {
      case DELETES -> new MassDelete(scale);
      case QUEUE -> new JobQueue(scale);
      case WEEK -> new WeekOfIds(scale);
      case LARGE -> new LargeValues(scale);
    };
  }
}
