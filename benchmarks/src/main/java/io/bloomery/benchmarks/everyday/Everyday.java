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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Asks the chosen questions of the chosen stores, and returns the answers as a table. Keys have 16
 * random bytes and values 100, so nothing compresses.
 *
 * <p>Bloomery's scan sees current data and holds nothing once it is closed, so RocksDB gets a new
 * iterator for each seek. A second row sets the same Bloomery figure against one RocksDB iterator
 * that is kept and refreshed. That sees current data too, but serves one thread and holds old files
 * between seeks.
 */
public final class Everyday {
  private final Setting setting;
  private final List<PeerKind> kinds;
  private final KeptStores kept;
  private final Table times;
  private final Map<PeerKind, Integer> sortedRuns = new EnumMap<>(PeerKind.class);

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
  public static Table run(Setting setting, List<PeerKind> kinds, List<Question> questions) {
    return new Everyday(setting, kinds).answer(questions.stream().distinct().sorted().toList());
  }

  /** Deletes the stores that earlier runs have kept, so that the next run loads them again. */
  public static void discardStores(Setting setting, List<PeerKind> kinds) {
    kinds.forEach(kind -> Stores.delete(new KeptStores(setting).directory(kind)));
  }

  private Table answer(List<Question> questions) {
    Map<PeerKind, Measure> loads =
        questions.contains(Question.LOAD) ? kept.timeLoads(kinds) : Map.of();
    kinds.stream()
        .filter(
            kind ->
                questions.stream().anyMatch(asked -> asked.readsLoadedStore() && asked.isFor(kind)))
        .forEach(kept::prepare);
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
        case TWO -> timeHitsFromTwoThreads(asked);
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
      }
    }
    sortedRuns.forEach((kind, runs) -> times.put("Sorted runs (a count)", kind.title(), runs));
    return times;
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

  @SuppressWarnings("ThreadLocalUsage") // Each store needs its own.
  private void timeHitsFromTwoThreads(List<PeerKind> asked) {
    try (OpenStores stores = open(asked, setting.peerSettings())) {
      List<List<Runnable>> jobs = new ArrayList<>();
      for (PeerKind kind : asked) {
        // Each round starts a new thread, and only a client that is made on it prepares it.
        AtomicInteger numbers = new AtomicInteger();
        ThreadLocal<Client> clients =
            ThreadLocal.withInitial(
                () -> new Client(stores.get(kind), setting.rows(), numbers.getAndIncrement()));
        Runnable hit = () -> clients.get().hit();
        jobs.add(List.of(hit, hit));
      }
      put("Hit from two threads", asked, setting.rounds().timeOn(jobs));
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
        .forEach((kind, engine) -> sortedRuns.putIfAbsent(kind, engine.runEntries().size()));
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
        "%,d random rows and a %d MiB cache. RocksDB's compression is off, and LMDB has no log."
            + " With several threads, elapsed time is divided by all their calls.",
        setting.rows().count(),
        setting.cacheBytes() >> 20);
  }
}
