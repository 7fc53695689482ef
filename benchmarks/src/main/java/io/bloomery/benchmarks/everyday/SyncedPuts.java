package io.bloomery.benchmarks.everyday;

import io.bloomery.benchmarks.engine.Peer;
import io.bloomery.benchmarks.engine.PeerKind;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.yardstick.CheckedScan;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.Rows;
import java.util.ArrayList;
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
      jobs.add(
          Stream.generate(() -> writer(new Client(store, setting.rows(), 0), count))
              .limit(THREADS)
              .toList());
    }
    List<Measure> nanos = setting.rounds().timeOn(jobs);
    for (int i = 0; i < kinds.size(); i++) {
      CheckedScan.checkAll(
          stores.get(kinds.get(i)), new Rows(setting.rows().shape(), counts.get(i).get()));
    }
    return nanos;
  }

  private static Runnable writer(Client client, AtomicInteger count) {
    return () -> {
      long row = count.getAndIncrement();
      client.put(row, row + 1);
    };
  }
}
