package io.bloomery.benchmarks.everyday;

import io.bloomery.benchmarks.engine.Peer;
import io.bloomery.benchmarks.engine.PeerKind;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.benchmarks.yardstick.TimedLoad;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Loads the stores, and keeps the last of each kind for the reads of this run and of later ones.
 */
final class KeptStores {
  private static final int ENGINE_LOADS = 3;

  private final Setting setting;

  KeptStores(Setting setting) {
    this.setting = setting;
  }

  /** MVStore rewrites a page for nearly every random key, which would take most of the run. */
  static boolean loadsInKeyOrder(PeerKind kind) {
    return kind == PeerKind.MVSTORE;
  }

  Path directory(PeerKind kind) {
    return setting
        .stores()
        .root()
        .resolve("everyday-" + kind.name().toLowerCase(Locale.ROOT) + "-" + setting.rows().count());
  }

  /** Returns the nanoseconds for a row. The engines take turns, and the others load once. */
  Map<PeerKind, Measure> timeLoads(List<PeerKind> kinds) {
    Map<PeerKind, List<Double>> nanos = new EnumMap<>(PeerKind.class);
    for (PeerKind kind : kinds) {
      setting.step("warming up " + kind.title());
      setting
          .stores()
          .inScratch(directory -> load(kind, directory, TimedLoad.warmUpFor(setting.rows())));
    }
    for (int turn = 0; turn < ENGINE_LOADS; turn++) {
      for (PeerKind kind : kinds) {
        if (kind.isEngine() || turn == 0) {
          nanos.computeIfAbsent(kind, unused -> new ArrayList<>()).add(rebuild(kind));
        }
      }
    }
    Map<PeerKind, Measure> measures = new EnumMap<>(PeerKind.class);
    nanos.forEach((kind, samples) -> measures.put(kind, Measure.of(samples)));
    return measures;
  }

  /** Loads the store unless it is kept, and brings its files into the operating system's cache. */
  void prepare(PeerKind kind) {
    if (Files.notExists(directory(kind))) {
      rebuild(kind);
    }
    try (Stream<Path> files = Files.list(directory(kind))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.copy(file, OutputStream.nullOutputStream());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A store gets its name only once it is checked, so a load that is cut short is never reused. */
  private double rebuild(PeerKind kind) {
    setting.step("loading " + kind.title());
    Stores.delete(directory(kind));
    return setting
        .stores()
        .inScratch(
            scratch -> {
              double nanos = load(kind, scratch, setting.rows());
              try {
                Files.move(scratch, directory(kind));
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
              return nanos;
            });
  }

  private double load(PeerKind kind, Path directory, Rows rows) {
    try (Peer store = kind.open(directory, setting.peerSettings())) {
      return loadsInKeyOrder(kind)
          ? TimedLoad.inKeyOrder(store, rows)
          : TimedLoad.inRandomOrder(store, rows);
    }
  }
}
