package io.bloomery.cli.inspect;

import io.bloomery.cli.flags.BoundFlags;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.flags.Numbers;
import io.bloomery.cli.inspect.StoredVersions.OfKey;
import io.bloomery.cli.inspect.StoredVersions.OfRange;
import io.bloomery.cli.inspect.StoredVersions.Version;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.entry.Entry;
import io.bloomery.options.KeyRange;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The shell's {@code entries}: every version, with where it lies and which readers find it. */
public final class EntriesRequest {
  @Parameters(arity = "0..1", paramLabel = "KEY", description = "Only this key.")
  @Nullable String key;

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Numbers.Count.class,
      description = "At most this many entries. Default: 100.")
  long limit = 100;

  @Mixin BoundFlags bounds;
  @Mixin KeyFlags keys;
  @Mixin JsonFlag json;

  private final Terminal terminal;
  private final Columns columns =
      new Columns("rllll").row("Sequence", "Kind", "Entry", "Lies in", "Found by");

  /** The entry that was listed last. */
  private byte @Nullable [] lastKey;

  private long lastSequence;

  public EntriesRequest(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Takes the name of each reader, with the last write that it sees. */
  public void run(Inspection store, Map<String, Long> readers) {
    StoredVersions versions = new StoredVersions(store, range());
    long listed = 0;
    Version version = versions.next();
    for (; version != null && listed < limit; version = versions.next(), listed++) {
      Version shown = version;
      List<String> finders = findersOf(version, store, readers);
      json.print(terminal, result -> describe(result, shown, finders));
    }
    if (!json.isSet()) {
      terminal.print(listed == 0 && version == null ? List.of("No entries.") : columns.lines());
    }
    if (version != null) {
      terminal.finish();
      terminal.note(
          "there are more than " + Figures.count(limit) + "; name a key, or raise --limit");
    }
  }

  private KeyRange range() {
    if (key == null) {
      return bounds.toRange(keys, "swap them");
    }
    if (bounds.areGiven()) {
      throw new ToolException("give either a KEY or --prefix, --from or --to");
    }
    byte[] stored = keys.parseKey(key);
    return KeyRange.between(stored, Arrays.copyOf(stored, stored.length + 1));
  }

  /**
   * A reader finds the newest entry of a key that is not after its own sequence number, unless a
   * range deletion has come in between.
   */
  private List<String> findersOf(Version version, Inspection store, Map<String, Long> readers) {
    Stream<Map.Entry<String, Long>> finders =
        readers.entrySet().stream().filter(reader -> version.sequence() <= reader.getValue());
    if (version instanceof OfKey own) {
      long replacedAt = Arrays.equals(own.key(), lastKey) ? lastSequence : Entry.NEWEST;
      lastKey = own.key();
      lastSequence = own.sequence();
      finders =
          finders
              .filter(reader -> reader.getValue() < replacedAt)
              .filter(reader -> !isCovered(own.entry(), store, reader.getValue()));
    }
    return finders.map(Map.Entry::getKey).toList();
  }

  private static boolean isCovered(Entry entry, Inspection store, long sequence) {
    return Stream.concat(store.memtables().stream(), store.tree().runs().stream())
        .map(place -> place.covering(entry.key(), sequence))
        .anyMatch(span -> span != null && span.hides(entry));
  }

  private void describe(Result result, Version version, List<String> finders) {
    EntryText entry =
        version instanceof OfKey own
            ? EntryText.of(result, keys, own.entry())
            : EntryText.of(result, keys, ((OfRange) version).span());
    String table = version.place().table();
    result.put("table", table).put("foundBy", finders);
    String place =
        table == null
            ? "memtable"
            : "run " + result.count("run", version.place().run()) + ", " + table;
    result.show(
        out ->
            columns.row(
                Long.toString(entry.sequence()),
                entry.kind(),
                entry.text(),
                place,
                finders.isEmpty() ? "nobody" : String.join(", ", finders)));
  }
}
