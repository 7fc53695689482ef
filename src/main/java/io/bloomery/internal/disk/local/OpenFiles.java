package io.bloomery.internal.disk.local;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.disk.FirstChannel;
import io.bloomery.internal.disk.ProcFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the channels that all the stores of this JVM have open for reading within a quarter of the
 * process's descriptor limit, by closing the one that was opened first.
 */
public final class OpenFiles {
  /** Up to this many, the limit is not looked up, which would add to the start-up time. */
  private static final int ALWAYS_ALLOWED = 16;

  /** The limit that the JVM asks for on macOS. It stands in wherever the system does not say. */
  private static final long ASSUMED_LIMIT = 10_240;

  private static final Set<FileChannel> OPEN = new LinkedHashSet<>();

  /** Zero until it is known. Guarded by {@link #OPEN}. */
  private static long limit;

  private static volatile int quarters = 1;

  private OpenFiles() {}

  /**
   * For a process that opens little else. A reader beside a writer may lose a file that it has to
   * close.
   */
  public static void allowThreeQuarters() {
    quarters = 3;
  }

  static FileChannel open(Path path, OpenOption... options) throws IOException {
    FirstChannel.make();
    FileChannel channel = FileChannel.open(path, options);
    FileChannel surplus = register(channel);
    if (surplus != null) {
      close(surplus);
    }
    return channel;
  }

  private static @Nullable FileChannel register(FileChannel channel) {
    synchronized (OPEN) {
      OPEN.add(channel);
      if (OPEN.size() <= ALWAYS_ALLOWED || OPEN.size() <= allowance()) {
        return null;
      }
      FileChannel oldest = OPEN.iterator().next();
      OPEN.remove(oldest);
      return oldest;
    }
  }

  /** The look-up itself needs a descriptor. If it fails, the next open tries again. */
  private static long allowance() {
    if (limit == 0) {
      try {
        Matcher line =
            Pattern.compile("Max open files +([0-9]{1,18}) ")
                .matcher(ProcFiles.read("self/limits").orElse(""));
        limit = line.find() ? Long.parseLong(line.group(1)) : ASSUMED_LIMIT;
      } catch (IOException e) {
        return ALWAYS_ALLOWED;
      }
    }
    return limit / 4 * quarters;
  }

  static void close(FileChannel channel) {
    synchronized (OPEN) {
      OPEN.remove(channel);
    }
    try {
      channel.close();
    } catch (IOException e) {
      // Nothing was written through it, so nothing can have been lost.
      Diagnostics.debug("could not close a file that was open for reading", e);
    }
  }
}
