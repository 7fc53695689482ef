package io.bloomery.benchmarks.everyday;

import io.bloomery.benchmarks.engine.PeerKind;
import io.bloomery.benchmarks.engine.PeerSettings;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.KeyOrder;
import io.bloomery.benchmarks.yardstick.Stores;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** Asks the chosen questions of the chosen stores, and returns the answers as tables. */
public final class Everyday {
  private final Setting setting;
  private final List<PeerKind> kinds;
  private final KeptStores kept;
  private final Table times;
  private final Map<PeerKind, List<Integer>> sortedRuns = new EnumMap<>(PeerKind.class);

  private Everyday(Setting setting, List<PeerKind> kinds) {
    this.setting = setting;
    this.kinds = kinds.stream().distinct().sorted().toList();
    this.kept = new KeptStores(setting);
    String ours = PeerKind.BLOOMERY.title();
    this.times =
        new Table(
                "everyday",
                "Nanoseconds at default settings",
                note(setting),
                "Case",
                Table.Chart.BARS)
            .withRatio(PeerKind.ROCKSDB.title(), ours)
            .withRatio(PeerKind.LMDB.title(), ours)
            .withRatio(PeerKind.MVSTORE.title(), ours);
  }

  /** Reads use the stores of an earlier run, unless {@link Question#LOAD} is asked too. */
  public static List<Table> run(Setting setting, List<PeerKind> kinds, List<Question> questions) {
    return new Everyday(setting, kinds).answer(questions.stream().distinct().sorted().toList());
  }

  /** Deletes the stores that earlier runs have kept, so that the next run loads them again. */
  public static void discardStores(Setting setting, List<PeerKind> kinds) {
    kinds.forEach(kind -> Stores.delete(new KeptStores(setting).directory(kind)));
  }

  private List<Table> answer(List<Question> questions) {
    Map<PeerKind, Measure> loads =
        questions.contains(Question.LOAD) ? kept.timeLoads(kinds) : Map.of();
    kinds.stream()
        .filter(
            kind ->
                questions.stream().anyMatch(asked -> asked.readsLoadedStore() && asked.isFor(kind)))
        .forEach(kept::prepare);
    List<Table> tables = new ArrayList<>();
    for (Question question : questions) {
      List<PeerKind> asked = kinds.stream().filter(question::isFor).toList();
      if (asked.isEmpty()) {
        continue;
      }
      setting.step(question.name().toLowerCase(Locale.ROOT));
      PeerSettings plain = setting.peerSettings();
      switch (question) {
        case MISS -> timeLookups("Miss", asked, plain, Client::miss, 1);
        case BATCH ->
            timeLookups(
                "Miss in a batch of " + Client.BATCH_KEYS,
                asked,
                plain,
                Client::missBatch,
                Client.BATCH_KEYS);
        case HIT -> timeLookups("Hit", asked, plain, Client::hit, 1);
        case SEEK -> timeSeeks(asked);
        case LOAD ->
            loads.forEach(
                (kind, nanos) ->
                    times.put(
                        KeptStores.loadsInKeyOrder(kind)
                            ? "Load in key order, a row"
                            : "Load until idle, a row",
                        kind.title(),
                        nanos));
        case SYNCED ->
            put(
                "Synced put from " + SyncedPuts.THREADS + " threads",
                asked,
                SyncedPuts.time(setting, asked));
        case MAPPED -> timeLookups("Hit, mapped", asked, plain.mapped(), Client::hit, 1);
        case SKEW -> {
          try (OpenStores stores = open(asked, plain)) {
            tables.add(SkewedReads.count(setting, stores.engines()));
          }
        }
      }
    }
    if (!times.cells().isEmpty()) {
      sortedRuns.forEach(
          (kind, runs) -> {
            times.put("Sorted runs before the first reads (a count)", kind.title(), runs.get(0));
            times.put(
                "Sorted runs before the last reads (a count)",
                kind.title(),
                runs.get(runs.size() - 1));
          });
      tables.add(0, times);
    }
    return tables;
  }

  private void timeLookups(
      String row,
      List<PeerKind> asked,
      PeerSettings settings,
      Consumer<Client> lookup,
      int keysPerCall) {
    try (OpenStores stores = open(asked, settings)) {
      List<Runnable> jobs = new ArrayList<>();
      for (PeerKind kind : asked) {
        Client client = new Client(stores.get(kind), setting.rows(), 0);
        jobs.add(() -> lookup.accept(client));
      }
      put(
          row,
          asked,
          setting.rounds().time(jobs).stream().map(nanos -> nanos.dividedBy(keysPerCall)).toList());
    }
  }

  private void timeSeeks(List<PeerKind> asked) {
    String row = "Seek and " + KeyOrder.ROWS_PER_SEEK + " rows";
    KeyOrder order = new KeyOrder(setting.rows());
    try (OpenStores stores = open(asked, setting.peerSettings())) {
      List<Runnable> jobs = new ArrayList<>();
      asked.forEach(kind -> jobs.add(order.seeks(stores.get(kind)::seek)));
      boolean hasRocks = asked.contains(PeerKind.ROCKSDB);
      if (hasRocks) {
        jobs.add(order.seeks(stores.get(PeerKind.ROCKSDB)::seekWithKeptIterator));
      }
      List<Measure> nanos = setting.rounds().time(jobs);
      put(row, asked, nanos);
      if (hasRocks) {
        String keptRow = "The same, RocksDB's iterator kept";
        String ours = PeerKind.BLOOMERY.title();
        times.get(row, ours).ifPresent(same -> times.put(keptRow, ours, same));
        times.put(keptRow, PeerKind.ROCKSDB.title(), nanos.get(asked.size()));
      }
    }
  }

  /** Each question opens the stores anew, so that it finds no cache that another has filled. */
  private OpenStores open(List<PeerKind> asked, PeerSettings settings) {
    OpenStores stores = new OpenStores(asked, kind -> kind.open(kept.directory(kind), settings));
    stores
        .engines()
        .forEach(
            (kind, engine) ->
                sortedRuns
                    .computeIfAbsent(kind, first -> new ArrayList<>())
                    .add(engine.runEntries().size()));
    return stores;
  }

  private void put(String row, List<PeerKind> asked, List<Measure> nanos) {
    for (int i = 0; i < asked.size(); i++) {
      times.put(row, asked.get(i).title(), nanos.get(i));
    }
  }

  private static String note(Setting setting) {
    return String.format(
        Locale.ROOT,
        "%,d rows with random keys, a %d MiB cache, and files in the operating system's cache. "
            + "Each store has its own defaults, and RocksDB a Bloom filter and no compression. "
            + "The stores take turns. %s Bloomery and RocksDB are loaded %d times, and the others once. "
            + "LMDB's load has no log, and commits unsynced batches. "
            + "An empty cell means that the store has no like call, or was not asked.",
        setting.rows().count(),
        setting.cacheBytes() >> 20,
        setting.rounds().method(),
        KeptStores.ENGINE_LOADS);
  }
}
