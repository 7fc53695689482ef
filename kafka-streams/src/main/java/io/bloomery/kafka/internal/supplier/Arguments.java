package io.bloomery.kafka.internal.supplier;

import static java.util.Objects.requireNonNull;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks what a supplier is asked for, with the exceptions that Kafka's {@code Stores} throws. */
public final class Arguments {
  private Arguments() {}

  /** Every supplier has a name, so this is also where a Kafka that is too old is found. */
  public static String name(String name) {
    KafkaVersion.requireSupported();
    return requireNonNull(name, "name cannot be null");
  }

  public static long millis(@Nullable Duration duration, String what) {
    if (duration == null
        || duration.isNegative()
        || duration.compareTo(Duration.ofMillis(Long.MAX_VALUE)) > 0) {
      throw new IllegalArgumentException(
          what + " must be from 0 to Long.MAX_VALUE milliseconds, but is " + duration);
    }
    return duration.toMillis();
  }
}
