package io.bloomery.benchmarks.everyday;

import static java.util.Objects.requireNonNull;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.Peer;
import io.bloomery.benchmarks.engine.PeerKind;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Stores that are open together, so that they can take turns. */
final class OpenStores implements AutoCloseable {
  private final Map<PeerKind, Peer> open = new EnumMap<>(PeerKind.class);

  /** Opens each store, and waits for any work that it starts. */
  OpenStores(List<PeerKind> kinds, Function<PeerKind, Peer> opener) {
    try {
      kinds.forEach(kind -> open.put(kind, opener.apply(kind)));
      open.values().forEach(Peer::settle);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  Peer get(PeerKind kind) {
    return requireNonNull(open.get(kind));
  }

  /** Returns those of the stores that are engines. */
  Map<PeerKind, Engine> engines() {
    Map<PeerKind, Engine> engines = new EnumMap<>(PeerKind.class);
    open.forEach(
        (kind, store) -> {
          if (store instanceof Engine engine) {
            engines.put(kind, engine);
          }
        });
    return engines;
  }

  @Override
  public void close() {
    open.values().forEach(Peer::close);
  }
}
