package io.bloomery.cli.scratch;

import io.bloomery.Store;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.engine.ToolDoor;
import io.bloomery.internal.schedule.WorkListener;
import io.bloomery.options.Options;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;

/**
 * Opens stores that flush and merge only when they are asked to, so that nothing changes while
 * somebody looks, and every run goes the same way. For one thread.
 *
 * <p>Which merge is due also depends on when a store's timer ticks, and on which lookups it
 * samples. So the ticks come on cue too, and the sample has a fixed seed.
 */
public final class WorkOnCue {
  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private final List<Runnable> timers = new ArrayList<>();
  private final WorkListener listener;

  public WorkOnCue() {
    this(WorkListener.NONE);
  }

  public WorkOnCue(WorkListener listener) {
    this.listener = listener;
  }

  public Store open(Path folder, Options.Builder settings) {
    Disk disk = new LocalDisk(settings.build().readMode());
    return open(new StoreFolder(disk, folder.toAbsolutePath()), settings);
  }

  public Store open(StoreFolder folder, Options.Builder settings) {
    Options options = settings.executor(waiting::add).build();
    Environment local = Environment.on(folder.disk());
    Environment onCue =
        new Environment(
            local.disk(),
            local.systemClock(),
            this::startTimer,
            local.safekeeping(),
            local.identities(),
            new Random(0)::nextLong,
            listener);
    return ToolDoor.open(Store.class, folder.path(), options, onCue);
  }

  private Runnable startTimer(Runnable timer) {
    timers.add(timer);
    return () -> timers.remove(timer);
  }

  /** Has the stores look for the work that no write prompts, as they otherwise do every second. */
  public void tick() {
    timers.forEach(Runnable::run);
  }

  /** Runs what is waiting, and all that follows from it. */
  public void catchUp() {
    for (Runnable task; (task = waiting.poll()) != null; ) {
      task.run();
    }
  }
}
