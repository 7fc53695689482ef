package io.bloomery.rig;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;

/** One directory's names, each of a {@link SimulatedFile} or of another directory. */
final class SimulatedDirectory {
  /**
   * Atomic. A create or a link has no old name, and a delete has no new one. The order counts
   * through the whole disk.
   */
  private record Change(int order, String from, String to, Object node) {
    void applyTo(Map<String, Object> names) {
      if (from != null) {
        names.remove(from, node);
      }
      if (to != null) {
        names.put(to, node);
      }
    }
  }

  private final TreeMap<String, Object> cached = new TreeMap<>();
  private final TreeMap<String, Object> stored = new TreeMap<>();
  private final List<Change> unsynced = new ArrayList<>();

  Map<String, Object> names() {
    return cached;
  }

  void change(int order, String from, String to, Object node) {
    Change change = new Change(order, from, to, node);
    change.applyTo(cached);
    unsynced.add(change);
  }

  void sync() {
    unsynced.forEach(change -> change.applyTo(stored));
    unsynced.clear();
  }

  void syncWithAllBelow() {
    sync();
    for (Object node : cached.values()) {
      if (node instanceof SimulatedDirectory directory) {
        directory.syncWithAllBelow();
      }
    }
  }

  SimulatedDirectory afterKill(UnaryOperator<Object> copyOf) {
    SimulatedDirectory copy = new SimulatedDirectory();
    stored.forEach((name, node) -> copy.stored.put(name, copyOf.apply(node)));
    copy.cached.putAll(copy.stored);
    unsynced.forEach(
        change -> copy.change(change.order, change.from, change.to, copyOf.apply(change.node)));
    return copy;
  }

  SimulatedDirectory afterPowerLoss(IntPredicate survives, UnaryOperator<Object> copyOf) {
    SimulatedDirectory copy = new SimulatedDirectory();
    copy.stored.putAll(stored);
    for (Change change : unsynced) {
      if (survives.test(change.order)) {
        change.applyTo(copy.stored);
      }
    }
    copy.stored.replaceAll((name, node) -> copyOf.apply(node));
    copy.cached.putAll(copy.stored);
    return copy;
  }
}
