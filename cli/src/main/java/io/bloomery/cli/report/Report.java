package io.bloomery.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bloomery.Store;
import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.measure.Advice;
import io.bloomery.cli.measure.Comparison;
import io.bloomery.cli.measure.Experiment;
import io.bloomery.cli.measure.Question;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.disk.local.Permissions;
import io.bloomery.options.ReadMode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs lookups on a store, and writes what they showed as one page. */
public final class Report {
  private static final int SAMPLED_KEYS = 2000;
  private static final int MADE_UP_KEYS = 50_000;

  private final Path folder;
  private final ReadMode readMode;
  private final String title;
  private final KeyFlags keyFlags;

  public Report(Path folder, ReadMode readMode, String title, KeyFlags keyFlags) {
    this.folder = folder;
    this.readMode = readMode;
    this.title = title;
    this.keyFlags = keyFlags;
  }

  /** Refuses to write to the file that the keys come from, by whatever name. */
  public static void checkOutput(Path output, @Nullable String input) {
    if (output.toString().equals("-")) {
      throw new ToolException(
          "a report cannot go to standard output; name a file, such as report.html");
    }
    try {
      if (input != null
          && Files.exists(output)
          && Files.exists(Path.of(input))
          && Files.isSameFile(output, Path.of(input))) {
        throw new ToolException(
            "the report would replace its own input, " + input + "; name another file");
      }
    } catch (IOException e) {
      throw ToolException.cannot("write " + output, e);
    }
  }

  /**
   * Looks up {@code given}, which are {@code origin}; or if there are none, keys of its own. The
   * file is no more open than the store and the {@code input} that the keys are from.
   *
   * @return what the page says of given keys that were left out, if any were
   */
  public Optional<String> write(
      Path file, Iterator<byte[]> given, String origin, @Nullable String input) {
    if (file.toAbsolutePath().normalize().startsWith(folder.toAbsolutePath().normalize())) {
      throw new ToolException(file + " is inside the store; name a file outside it");
    }
    String page;
    KeyList keys;
    try (Inspection store = new Inspection(folder, readMode)) {
      int runs = store.tree().runCount();
      List<byte[]> present = store.sampleKeys(keyFlags, SAMPLED_KEYS, KeyList.MAX_BYTES / 32);
      String madeUp =
          "made by adding a suffix to keys sampled from the "
              + (keyFlags.hasKeyspace() ? "keyspace" : "store");
      keys =
          given.hasNext()
              ? KeyList.firstOf(given, origin, runs)
              : KeyList.firstOf(missingKeysNear(present).iterator(), madeUp, runs).withoutCut();
      page = render(store, keys, present);
    }
    try {
      Permissions.of(input == null ? List.of(folder) : List.of(folder, Path.of(input)), file)
          .prepareFile(file);
      Files.writeString(file, page);
    } catch (IOException e) {
      throw ToolException.cannot("write " + file, e);
    }
    return keys.cut();
  }

  private List<byte[]> missingKeysNear(List<byte[]> present) {
    List<byte[]> keys = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < MADE_UP_KEYS && !present.isEmpty() && bytes < KeyList.MAX_BYTES; i++) {
      byte[] stem = present.get(i % present.size());
      byte[] suffix = ("~" + i).getBytes(UTF_8);
      int kept = Math.min(stem.length, Store.MAX_KEY_BYTES - suffix.length);
      keys.add(ByteBuffer.allocate(kept + suffix.length).put(stem, 0, kept).put(suffix).array());
      bytes += kept;
    }
    keys.removeIf(key -> !keyFlags.contains(key)); // The suffix may have cut into a very long name.
    return keys;
  }

  private String whyNoReads(Inspection store, boolean hasLiveKeys, KeyList keys) {
    int lookups = keys.keys().size();
    if (keyFlags.hasKeyspace() && !hasLiveKeys && lookups == 0) {
      return "The keyspace has no rows. 'bloomery keyspaces' lists those that have.";
    }
    if (store.tree().runCount() == 0) {
      return hasLiveKeys || keyFlags.hasKeyspace()
          ? "Every row is still in the memtable, so no lookup reads from disk. 'bloomery flush' writes the rows to a table with a filter."
          : "The store is empty: it has 0 sorted runs and no rows. Add some with 'bloomery load'.";
    }
    if (!hasLiveKeys && lookups == 0) {
      return "Every row has expired or been deleted, so there are no keys to make lookups from. Give some with --keys.";
    }
    return "None of the %s, %s, needed a read, even without filters. Each lies outside the key range of every table, or was answered by the memtable or a range deletion. Give keys that sort among the stored ones with --keys."
        .formatted(Figures.count(lookups, "key"), keys.origin());
  }

  private String render(Inspection store, KeyList keys, List<byte[]> present) {
    Iterator<byte[]> next = keys.keys().iterator();
    Comparison comparison =
        new Experiment(store.store(), 0, Question.KEY)
            .run(() -> next.hasNext() ? new Row(next.next(), new byte[0]) : null);
    Survey survey = new Survey(store, keyFlags);
    keys.keys().forEach(survey::lookUp);
    Map<Survey.Kind, Walk> examples = new EnumMap<>(survey.examples());
    if (!examples.containsKey(Survey.Kind.HIT)) {
      Survey hits = new Survey(store, keyFlags);
      present.stream().limit(100).forEach(hits::lookUp);
      hits.examples().forEach(examples::putIfAbsent);
    }
    addDeletedRange(store, examples);
    List<Walk> walks = new ArrayList<>(examples.values());
    Gap.mostTelling(store, keyFlags, present)
        .ifPresent(gap -> walks.add(new ScanWalk(store, keyFlags, gap).walk()));

    Html body = new Html();
    ReadsSection.writeIntroduction(body);
    if (comparison.without().stats().blockReads() > 0) {
      ReadsSection.write(body, comparison, survey, keys);
    } else {
      ReadsSection.writeNothing(body, whyNoReads(store, !present.isEmpty(), keys), keys);
    }
    if (!walks.isEmpty()) {
      LookupsSection.write(body, walks, survey);
    }
    if (store.tree().runCount() > 0) {
      TreeSection.write(body, store, survey);
    }
    if (!present.isEmpty()) {
      MemorySection.write(body, Advice.of(store), survey);
    }
    return new Html()
        .add(
            resource("report.html"),
            title,
            new Html().add(resource("report.css")),
            title,
            body,
            new Html().add(resource("report.js")))
        .toString();
  }

  /**
   * Keys made from live ones seldom fall into a deleted range, so the ranges' own starts are tried.
   */
  private void addDeletedRange(Inspection store, Map<Survey.Kind, Walk> examples) {
    Survey starts = new Survey(store, keyFlags);
    store
        .rangeDeletions()
        .filter(keyFlags::overlaps)
        .map(deletion -> Bytes.max(deletion.start(), keyFlags.range().lowerBound()))
        .filter(key -> key.length <= Store.MAX_KEY_BYTES)
        .limit(100)
        .forEach(starts::lookUp);
    Walk deleted = starts.examples().get(Survey.Kind.RANGE_DELETED);
    if (deleted != null) {
      examples.putIfAbsent(Survey.Kind.RANGE_DELETED, deleted);
    }
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Report.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw ToolException.cannot("read the tool's own " + name, e);
    }
  }
}
