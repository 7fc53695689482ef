package io.bloomery.benchmarks.everyday;

import io.bloomery.benchmarks.engine.Peer;
import io.bloomery.benchmarks.engine.PeerKind;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.yardstick.CheckedScan;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.Rows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Many threads put new rows into an empty store, and each put waits until its row is durable. */
final class SyncedPuts {
  static final int THREADS = 16;

  private SyncedPuts() {}

  /** Returns each store's elapsed nanoseconds, divided by the puts of all threads. */
  static List<Measure> time(Setting setting, List<PeerKind> kinds) {
    return setting
        .stores()
        .inScratch(
            folder -> {
              // Only engines sync each put, and they create their own directories.
              try (OpenStores stores =
                  new OpenStores(
                      kinds,
                      kind ->
                          kind.open(
                              folder.resolve(kind.name()), setting.peerSettings().synced()))) {
                return time(setting, kinds, stores);
              }
            });
  }

  private static List<Measure> time(Setting setting, List<PeerKind> kinds, OpenStores stores) {
    List<AtomicInteger> counts = Stream.generate(AtomicInteger::new).limit(kinds.size()).toList();
    List<List<Runnable>> jobs = new ArrayList<>();
    for (int i = 0; i < kinds.size(); i++) {
      Peer store = stores.get(kinds.get(i));
      AtomicInteger count = counts.get(i);
      jobs.add(Collections.nCopies(THREADS, writer(store, setting.rows(), count)));
    }
    List<Measure> nanos = setting.rounds().timeOn(jobs);
    for (int i = 0; i < kinds.size(); i++) {
      CheckedScan.checkAll(
          stores.get(kinds.get(i)), new Rows(setting.rows().shape(), counts.get(i).get()));
    }
    return nanos;
  }

  /** Each round starts new threads, and only a client that is made on one prepares it. */
  @SuppressWarnings("ThreadLocalUsage") // Each store needs its own.
  private static Runnable writer(Peer store, Rows rows, AtomicInteger count) {
    ThreadLocal<Client> clients = ThreadLocal.withInitial(() -> new Client(store, rows, 0));
    return () -> {
      long row = count.getAndIncrement();
      clients.get().put(row, row + 1);
    };
  }
}
