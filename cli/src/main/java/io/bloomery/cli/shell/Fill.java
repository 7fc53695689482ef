package io.bloomery.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.Store;
import io.bloomery.cli.flags.KeyspaceFlags;
import io.bloomery.cli.flags.Numbers;
import io.bloomery.cli.scratch.WorkOnCue;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.ToolException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Adds generated rows, whose keys come in no order, so that the runs overlap as real ones do. */
final class Fill {
  private static final int KEYS = 10_000_000;

  /** It shares no factor with the number of keys, so stepping by it meets each key once. */
  private static final long STEP = 6_180_339;

  @Parameters(
      paramLabel = "N",
      converter = Numbers.Count.class,
      description = "How many rows to add.")
  long rows;

  @Mixin KeyspaceFlags keyspace;

  /** Adds the first keys that the store lacks, and returns a sentence about them. */
  String run(Store store, WorkOnCue work) {
    if (rows > KEYS) {
      throw new ToolException("fill adds at most " + Figures.count(KEYS, "row"));
    }
    long added = 0;
    String key = "";
    for (long next = 1; added < rows && next <= KEYS; next++) {
      key = "key" + Long.toString(KEYS + next * STEP % KEYS).substring(1);
      byte[] stored = keyspace.stored(key.getBytes(UTF_8));
      added += store.putIfAbsent(stored, ("value" + next).getBytes(UTF_8)) ? 1 : 0;
      work.catchUp();
    }
    return "Added " + Figures.count(added, "row") + ", such as " + key + ".";
  }
}
