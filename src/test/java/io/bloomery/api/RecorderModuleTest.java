package io.bloomery.api;

import static io.bloomery.rig.UserModule.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.dynatrace.hash4j.hashing.Hashing;
import io.bloomery.Store;
import io.bloomery.rig.ChildJvm;
import io.bloomery.rig.UserModule;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library uses Flight Recorder where that is present and running, and needs neither. */
class RecorderModuleTest {
  /**
   * Flushes, merges and stalls. With a second argument it records, without requiring the module.
   */
  private static final String PROGRAM =
      """
      package app;
      import io.bloomery.*;
      import io.bloomery.options.*;
      import java.nio.file.Path;

      public class Main {
        public static void main(String[] arguments) throws Exception {
          Path folder = Path.of(arguments[1]);
          Options options = Options.builder().memtableBytes(16 << 10).executor(job -> {}).build();
          try (Store store = Store.open(folder.resolve("store"), options)) {
            work(store);
            if (arguments.length > 2) {
              Class<?> type = Class.forName("jdk.jfr.Recording");
              Object recording = type.getConstructor().newInstance();
              type.getMethod("start").invoke(recording);
              work(store);
              type.getMethod("dump", Path.class).invoke(recording, Path.of(arguments[2]));
            }
            System.out.println("stalled " + (store.stats().stalls() > 0));
          }
        }

        static void work(Store store) {
          for (int i = 0; i < 4; i++) {
            store.put(new byte[1], new byte[16 << 10]);
          }
          store.compact();
        }
      }
      """;

  @TempDir static Path app;
  private static String path;
  @TempDir Path folder;

  @BeforeAll
  static void compile() throws Exception {
    path = UserModule.compile(app, "", PROGRAM);
  }

  @Test
  void aStoreRunsOnJavaBaseAlone() throws Exception {
    assertThat(run(List.of("--limit-modules", "java.base", "-cp", path, "app.Main"), folder))
        .containsExactly("stalled true");
    assertThat(run(List.of("--limit-modules", "app", "-p", path, "-m", "app/app.Main"), folder))
        .containsExactly("stalled true");
  }

  @Test
  void aProgramThatNeverRecordsLoadsNoEvent() throws Exception {
    assertThat(run(List.of("-verbose:class", "-cp", path, "app.Main"), folder))
        .contains("stalled true")
        .filteredOn(line -> line.contains(" jdk.jfr.") || line.contains("StoreEvent"))
        .singleElement()
        .asString()
        .contains(" jdk.jfr.FlightRecorder ");
  }

  @Test
  void aModuleGetsEventsInARecordingThatStartsLate() throws Exception {
    Path file = folder.resolve("events.jfr");
    assertThat(run(List.of("-p", path, "-m", "app/app.Main"), folder, file))
        .containsExactly("stalled true");
    assertThat(RecordingFile.readAllEvents(file))
        .extracting(event -> event.getEventType().getName())
        .contains("io.bloomery.Flush", "io.bloomery.Merge", "io.bloomery.Stall");
  }

  /** Prints whether the library can be unloaded after it has been recorded. */
  static final class Container {
    private Container() {}

    public static void main(String[] arguments) throws Exception {
      try (Recording recording = new Recording()) {
        recording.start();
        WeakReference<ClassLoader> library = runApart(Path.of(arguments[0]), arguments[1]);
        for (int tries = 0; tries < 20 && !library.refersTo(null); tries++) {
          System.gc();
          Thread.sleep(50);
        }
        System.out.println("unloaded " + library.refersTo(null));
      }
    }

    private static WeakReference<ClassLoader> runApart(Path program, String folder)
        throws Exception {
      URL[] urls = {
        program.toUri().toURL(),
        Store.class.getProtectionDomain().getCodeSource().getLocation(),
        Hashing.class.getProtectionDomain().getCodeSource().getLocation()
      };
      try (URLClassLoader loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())) {
        Object arguments = new String[] {"", folder};
        loader.loadClass("app.Main").getMethod("main", String[].class).invoke(null, arguments);
        return new WeakReference<>(loader);
      }
    }
  }

  @Test
  void aRecordingDoesNotKeepTheLibrarysClassLoader() throws Exception {
    assumeTrue(Runtime.version().feature() >= 25, "Java 17 keeps it even with no recording");
    List<String> flags = List.of("-XX:SoftRefLRUPolicyMSPerMB=0");
    try (ChildJvm child = ChildJvm.withFlags(flags, Container.class, app, folder)) {
      assertThat(child.finish()).containsExactly("stalled true", "unloaded true");
    }
  }
}
