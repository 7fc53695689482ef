package io.bloomery.rig;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.UnixOperatingSystemMXBean;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.StoreException;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.Options;
import io.bloomery.options.ReadMode;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.OS;

/** The settings of the tests that use real files, processes and threads, in one place. */
public final class RealFiles {
  private RealFiles() {}

  /** What all of those tests start from, in this JVM and in its children. */
  public static Options.Builder options() {
    return Options.builder();
  }

  /** A few hundred writes cause flushes and compactions, and every read goes to a file. */
  public static Options.Builder churning() {
    return options().memtableBytes(16 << 10).tableBytes(16 << 10).blockCacheBytes(0);
  }

  /** Opens a store that does not wait for the device, for tests that never lose power. */
  public static Store openUnsynced(Path folder, Options.Builder options) {
    ReadMode mode = options.build().readMode();
    return StoreBridge.open(
        folder,
        options.build(),
        new Environment(new UnsyncedDisk(mode), Environment.local(mode).planning()));
  }

  /** Closes a store whose writes have failed, which may or may not report that once more. */
  public static void closeFailed(Store store) {
    try {
      store.close();
    } catch (StoreException reportedAgain) {
      // It has released everything all the same.
    }
  }

  public static long openDescriptors() {
    return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getOpenFileDescriptorCount();
  }

  /** Skips a test of a read mode that this system refuses. */
  public static void assumeSupported(ReadMode mode) {
    assumeTrue(mode != ReadMode.DIRECT || !OS.WINDOWS.isCurrentOs(), "Windows has no DIRECT mode");
  }

  /**
   * Makes a symbolic link, or skips the test: Windows needs a privilege, and Wine only pretends.
   */
  public static Path link(Path link, Path target) throws IOException {
    assumeFalse(OS.WINDOWS.isCurrentOs(), "needs POSIX symbolic links");
    return Files.createSymbolicLink(link, target);
  }
}
