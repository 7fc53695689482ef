package io.bloomery.benchmarks.yardstick;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.rocksdb.RocksDB;

/** What the JVM and Linux say about this machine and this process. */
public final class Machine {
  private Machine() {}

  public static String describe() {
    RocksDB.loadLibrary();
    long memory =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return String.format(
        Locale.ROOT,
        "%s, %d cores, %.0f GiB, %s. Java %s, Bloomery %s, RocksDB JNI %s.",
        field("/proc/cpuinfo", "model name").orElse(System.getProperty("os.arch")),
        Runtime.getRuntime().availableProcessors(),
        memory / 0x1p30,
        System.getProperty("os.name"),
        System.getProperty("java.version"),
        System.getProperty("bloomery.version", "unknown"),
        RocksDB.rocksdbVersion());
  }

  /** Returns the bytes that this process has had fetched from a device. */
  public static long deviceBytesRead() {
    return number("/proc/self/io", "read_bytes");
  }

  /** Returns the bytes that this process has passed to write calls. */
  public static long bytesWritten() {
    return number("/proc/self/io", "wchar");
  }

  public static long peakResidentBytes() {
    return number("/proc/self/status", "VmHWM") << 10;
  }

  private static long number(String file, String name) {
    String text =
        field(file, name)
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "this section needs Linux's " + name + " in " + file));
    return Long.parseLong(text.replace(" kB", ""));
  }

  private static Optional<String> field(String file, String name) {
    if (Files.notExists(Path.of(file))) {
      return Optional.empty();
    }
    try (Stream<String> lines = Files.lines(Path.of(file))) {
      return lines
          .filter(line -> line.startsWith(name))
          .map(line -> line.substring(line.indexOf(':') + 1).strip())
          .findFirst();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
