package io.bloomery.internal.engine;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.admin.Backup;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.version.View;
import io.bloomery.options.Options;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the command-line tool gets behind the public API of an open store. The module does not export
 * this package, so none of it is a promise to users.
 *
 * <p>{@code Store} lies above this package, and keeps its engine private. So it hands over a {@link
 * Key} when its class is initialized, as the JDK's classes do for their {@code SharedSecrets}.
 */
public final class ToolDoor {
  /** Turns an engine into a {@code Store}, and back. */
  public record Key(Function<Engine, Object> storeOf, Function<Object, Engine> engineOf) {}

  private static volatile @Nullable Key key;

  private ToolDoor() {}

  public static void unlockWith(Key given) {
    key = given;
  }

  /** Opens a store on the caller's own disk and timers. {@code type} is {@code Store.class}. */
  public static <S> S open(Class<S> type, Path folder, Options options, Environment environment) {
    try {
      MethodHandles.lookup().ensureInitialized(type);
    } catch (IllegalAccessException e) {
      throw new IllegalArgumentException(type + " is not the public class Store", e);
    }
    return type.cast(requireNonNull(key).storeOf.apply(Engine.open(folder, options, environment)));
  }

  /** Gives a table of a {@code Store} the range filter that many empty scans would earn it. */
  public static void buildRangeFilter(Object store, Table table) {
    engineOf(store).rangeFilters().build(table);
  }

  /** Backs a {@code Store} up, and says how that goes. */
  public static Backup.Summary backup(Object store, Path target, Backup.Progress progress) {
    return engineOf(store).backup(target, progress);
  }

  /** Returns the files of a read-only {@code Store}. Another open on them sees the same moment. */
  public static StoreFolder filesOf(Object reader) {
    return engineOf(reader).folder();
  }

  /** Returns what a {@code Store} keeps for its new tables. */
  public static TableSettings settingsOf(Object store) {
    return engineOf(store).settings();
  }

  /** Returns the memtables and tables of a {@code Store}. They last until a flush or a merge. */
  public static View viewOf(Object store) {
    View view = engineOf(store).view();
    view.tree().tables().forEach(Table::requireIndex);
    return view;
  }

  /** Returns the sequence number of the last write to a {@code Store}. */
  public static long lastSequenceOf(Object store) {
    return engineOf(store).lastSequence();
  }

  private static Engine engineOf(Object store) {
    return requireNonNull(key).engineOf.apply(store);
  }
}
