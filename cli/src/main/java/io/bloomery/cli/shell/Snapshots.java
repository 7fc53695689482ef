package io.bloomery.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreReader;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.engine.ToolDoor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The snapshots that the user has taken, by name. */
final class Snapshots {
  /** What the reader without a snapshot is called. */
  private static final String NOW = "now";

  /** The arguments of {@code snapshot}. */
  static final class Request {
    @Parameters(arity = "0..1", paramLabel = "NAME", description = "Default: s1, s2 and so on.")
    @Nullable String name;

    @Option(names = "--close", description = "Close the snapshot of that name, or else all.")
    boolean closes;
  }

  /** The flag of a command that can read from a snapshot. */
  static class Flag {
    @Option(names = "--snapshot", paramLabel = "NAME", description = "Read as of this snapshot.")
    @Nullable String name;
  }

  private record Taken(Snapshot snapshot, long sequence) {}

  private final Store store;
  private final Map<String, Taken> open = new LinkedHashMap<>();
  private int lastNumber;

  Snapshots(Store store) {
    this.store = store;
  }

  /** Returns what to tell the user. */
  List<String> run(Request request) {
    if (request.closes) {
      return close(request.name == null ? names() : List.of(request.name));
    }
    String name = request.name == null ? unusedName() : request.name;
    if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}_.-]{0,31}") || name.equals(NOW)) {
      throw new ToolException("name a snapshot with one short word, other than '" + NOW + "'");
    }
    if (open.containsKey(name)) {
      throw new ToolException("snapshot " + name + " is open; close it, or take another name");
    }
    long sequence = ToolDoor.lastSequenceOf(store);
    open.put(name, new Taken(store.snapshot(), sequence));
    return List.of(
        "Snapshot %s sees the writes up to sequence number %d. Nothing was copied: merges just keep"
            .formatted(name, sequence),
        "the entries that it finds. Try 'get KEY --snapshot %s', 'entries' and 'snapshot --close'."
            .formatted(name));
  }

  private String unusedName() {
    while (open.containsKey("s" + ++lastNumber)) {
      // The user has chosen that name.
    }
    return "s" + lastNumber;
  }

  private List<String> close(List<String> names) {
    for (String name : names) {
      named(name).snapshot.close();
      open.remove(name);
    }
    return List.of(
        names.isEmpty()
            ? "No snapshot is open."
            : "Closed "
                + Figures.list(names)
                + ". A merge may now drop the entries that nobody finds.");
  }

  private Taken named(String name) {
    Taken taken = open.get(name);
    if (taken == null) {
      throw new ToolException(
          "no snapshot '%s' is open; %s"
              .formatted(
                  Escaping.brief(name.getBytes(UTF_8)),
                  open.isEmpty()
                      ? "take one with 'snapshot'"
                      : "there is " + Figures.list(names())));
    }
    return taken;
  }

  List<String> names() {
    return List.copyOf(open.keySet());
  }

  StoreReader reader(Flag flag) {
    return flag.name == null ? store : named(flag.name).snapshot;
  }

  /** Returns the last write that each reader sees, with the present first. */
  Map<String, Long> readers() {
    Map<String, Long> readers = new LinkedHashMap<>();
    readers.put(NOW, ToolDoor.lastSequenceOf(store));
    open.forEach((name, taken) -> readers.put(name, taken.sequence));
    return readers;
  }
}
