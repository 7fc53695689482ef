package io.bloomery.internal.metrics;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Tree;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * Tells Flight Recorder of one store's work. Safe for many threads.
 *
 * <p>To load an event's class is to load much of the recorder, and fails without its module. So
 * each {@code begin} first asks whether the recorder has ever been started, which is one field, and
 * returns null if no recording wants the event. No listener is registered, since that would keep
 * this library's class loader. The three share no code, since the JVM would load their classes to
 * verify a call that passes one as a {@link StoreEvent}.
 *
 * <p>An event that cannot be made is left out, and the work goes on. Nor is there one for a flush
 * or a merge that fails, or that began before the recording. Merges that run as one job each have
 * that job's duration. Java 17's recorder may lose a text that an earlier recording had too, so a
 * folder or a list of tables can be null there.
 */
public final class Events {
  private final Path folder;
  private final boolean hasRecorder;
  private final StallSums stallSums = new StallSums();

  public Events(Path folder) {
    Optional<Module> recorder = ModuleLayer.boot().findModule("jdk.jfr");
    this.hasRecorder = recorder.isPresent() && Events.class.getModule().canRead(recorder.get());
    this.folder = folder;
  }

  public StoreEvent.@Nullable Flush beginFlush() {
    try {
      StoreEvent.Flush event = mayBeRecording() ? new StoreEvent.Flush() : null;
      if (event != null && event.isEnabled()) {
        event.folder = folder.toString();
        event.begin();
        return event;
      }
    } catch (RuntimeException | Error e) {
      leftOut(e);
    }
    return null;
  }

  public void endFlush(StoreEvent.@Nullable Flush event, long memtableBytes, List<Table> written) {
    try {
      if (event != null) {
        event.memtableBytes = memtableBytes;
        event.outputTables = namesOf(written);
        event.bytesWritten = Tree.fileBytes(written);
        event.commit();
      }
    } catch (RuntimeException | Error e) {
      leftOut(e);
    }
  }

  public StoreEvent.@Nullable Merge beginMerge() {
    try {
      StoreEvent.Merge event = mayBeRecording() ? new StoreEvent.Merge() : null;
      if (event != null && event.isEnabled()) {
        event.folder = folder.toString();
        event.begin();
        return event;
      }
    } catch (RuntimeException | Error e) {
      leftOut(e);
    }
    return null;
  }

  public void endMerge(
      StoreEvent.@Nullable Merge event, String reason, List<Table> inputs, List<Table> written) {
    try {
      if (event != null) {
        event.reason = reason;
        event.inputTables = namesOf(inputs);
        event.inputBytes = Tree.fileBytes(inputs);
        event.outputTables = namesOf(written);
        event.bytesWritten = Tree.fileBytes(written);
        event.commit();
      }
    } catch (RuntimeException | Error e) {
      leftOut(e);
    }
  }

  public StoreEvent.@Nullable Stall beginStall() {
    try {
      StoreEvent.Stall event = mayBeRecording() ? new StoreEvent.Stall() : null;
      if (event != null && event.isEnabled()) {
        event.folder = folder.toString();
        event.begin();
        return event;
      }
    } catch (RuntimeException | Error e) {
      leftOut(e);
    }
    return null;
  }

  public void endStall(StoreEvent.Stall event, String reason, boolean isStop, long nanos) {
    try {
      event.reason = reason;
      event.stopped = isStop;
      event.stalls = 1;
      event.timeStalled = nanos;
      if (!stallSums.absorbs(event)) {
        event.commit();
      }
    } catch (RuntimeException | Error e) {
      leftOut(e);
    }
  }

  /** Records the short stalls since the last call. For each tick, and the close. */
  public void sumUpStalls() {
    try {
      stallSums.commitAll();
    } catch (RuntimeException | Error e) {
      leftOut(e);
    }
  }

  private boolean mayBeRecording() {
    return hasRecorder && FlightRecorder.isInitialized();
  }

  private static String namesOf(List<Table> tables) {
    return tables.stream()
        .map(table -> table.path().getFileName().toString())
        .collect(Collectors.joining(" "));
  }

  private static void leftOut(Throwable cause) {
    Diagnostics.debug("could not make a Flight Recorder event", cause);
  }
}
