package io.bloomery.internal.admin;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.compaction.MergeInput;
import io.bloomery.internal.compaction.TablePipeline;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.MergingCursor;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableFile;
import io.bloomery.internal.version.OlderData;
import io.bloomery.options.KeyRange;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Merges any number of tables into one run, with few blocks in memory and few files open.
 *
 * <p>Tables that do not overlap form a run, and are read one after another. If the runs are still
 * too many, or their blocks too large, some are first merged into a temporary run in the new
 * store's folder.
 */
final class BoundedMerge {
  private static final int MAX_RUNS = 64;
  private static final long MAX_BLOCK_BYTES = 16 << 20;

  private final StoreFolder target;
  private final TablePipeline pipeline;
  private final long tableBytes;
  private final List<ReadablePart> parts = new ArrayList<>();
  private final List<RangeTombstone> tombstones = new ArrayList<>();
  private final Set<Path> temporary = new HashSet<>();

  BoundedMerge(StoreFolder target, TablePipeline pipeline, long tableBytes) {
    this.target = target;
    this.pipeline = pipeline;
    this.tableBytes = tableBytes;
  }

  void add(@Nullable ReadablePart part) {
    if (part != null) {
      parts.add(part);
      tombstones.addAll(part.tombstones());
    }
  }

  void add(Memtable memtable) {
    tombstones.addAll(memtable.tombstones(Entry.NEWEST));
    parts.addAll(temporaryRun(write(() -> memtable.cursor(KeyRange.all()), false)));
  }

  /** Returns the tables of the merged run, which have been released. */
  List<Table> finish() {
    Deque<List<ReadablePart>> runs = runsOf(parts);
    while (true) {
      List<List<ReadablePart>> inputs = takeWhatFits(runs);
      List<Table> outputs = merge(inputs, runs.isEmpty());
      if (runs.isEmpty()) {
        return outputs;
      }
      runs.add(temporaryRun(outputs));
    }
  }

  private static Deque<List<ReadablePart>> runsOf(List<ReadablePart> parts) {
    parts.sort(Comparator.comparing(ReadablePart::smallestKey, Bytes::compare));
    Deque<List<ReadablePart>> runs = new ArrayDeque<>();
    for (ReadablePart part : parts) {
      runs.stream()
          .filter(
              run -> Bytes.compare(run.get(run.size() - 1).largestKey(), part.smallestKey()) < 0)
          .findFirst()
          .ifPresentOrElse(run -> run.add(part), () -> runs.add(new ArrayList<>(List.of(part))));
    }
    return runs;
  }

  /** Takes at least two runs, or no merge would bring the end closer. */
  private static List<List<ReadablePart>> takeWhatFits(Deque<List<ReadablePart>> runs) {
    List<List<ReadablePart>> taken = new ArrayList<>();
    long bytes = 0;
    while (!runs.isEmpty() && taken.size() < MAX_RUNS) {
      bytes += runs.getFirst().stream().mapToLong(ReadablePart::blockBytes).max().orElse(0);
      if (bytes > MAX_BLOCK_BYTES && taken.size() >= 2) {
        break;
      }
      taken.add(runs.removeFirst());
    }
    return taken;
  }

  private List<Table> merge(List<List<ReadablePart>> runs, boolean isLast) {
    List<RunCursor> opened = new ArrayList<>();
    Supplier<EntryCursor> entries =
        () -> {
          List<RunCursor> cursors = runs.stream().map(RunCursor::new).toList();
          opened.addAll(cursors);
          return new MergingCursor(List.copyOf(cursors), false);
        };
    try {
      return write(entries, isLast);
    } finally {
      opened.forEach(RunCursor::close);
      runs.stream()
          .flatMap(List::stream)
          .map(ReadablePart::file)
          .filter(temporary::remove)
          .forEach(target::discard);
    }
  }

  /**
   * Deletions stay until the last merge, since any other run may hold what they hide. Range
   * deletions wait for it in memory.
   */
  private List<Table> write(Supplier<EntryCursor> entries, boolean isLast) {
    MergeInput input =
        isLast
            ? MergeInput.ofNewest(entries, tombstones, OlderData.NONE)
            : MergeInput.ofNewest(entries, List.of(), OlderData.UNKNOWN);
    return pipeline.writeAndRelease(input, new TablePipeline.Cuts(tableBytes, List.of()));
  }

  private List<ReadablePart> temporaryRun(List<Table> tables) {
    List<ReadablePart> run = new ArrayList<>();
    for (Table table : tables) {
      temporary.add(table.path());
      try (TableFile file = new TableFile(target.disk(), table.path())) {
        ReadablePart part =
            ReadablePart.of(
                file,
                false,
                any -> true,
                (smallest, largest, cause) -> {
                  throw cause;
                });
        run.add(requireNonNull(part));
      }
    }
    return run;
  }

  /** Has one file of a run open at a time. */
  private final class RunCursor implements EntryCursor {
    private final Iterator<ReadablePart> rest;
    private @Nullable TableFile file;
    private EntryCursor entries = () -> null;

    RunCursor(List<ReadablePart> run) {
      rest = run.iterator();
    }

    @Override
    public @Nullable Entry next() {
      Entry entry = entries.next();
      while (entry == null && rest.hasNext()) {
        close();
        ReadablePart part = rest.next();
        file = new TableFile(target.disk(), part.file());
        entries = part.cursor(file);
        entry = entries.next();
      }
      if (entry == null) {
        entries = () -> null;
        close();
      }
      return entry;
    }

    void close() {
      TableFile open = file;
      file = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
