package io.bloomery.cli.data;

import io.bloomery.WriteBatch;
import io.bloomery.cli.input.Row;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag of the commands that store rows. */
final class TtlFlag {
  @Option(
      names = "--ttl",
      paramLabel = "SPAN",
      converter = TimeSpan.class,
      description = "Rows expire this long after they are stored, such as 90s, 12h or 7d.")
  @Nullable Duration ttl;

  /** Adds a put of {@code row}. An expiry of the row's own comes before the flag. */
  WriteBatch put(WriteBatch batch, Row row) {
    Instant expiresAt = row.expiresAt();
    if (expiresAt != null) {
      return batch.put(row.key(), row.value(), expiresAt);
    }
    return ttl == null ? batch.put(row.key(), row.value()) : batch.put(row.key(), row.value(), ttl);
  }
}
