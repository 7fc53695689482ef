package io.bloomery.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whole topologies emit the same records in the same order on Bloomery, with no RocksDB on the
 * class path, as on RocksDB.
 */
class SameOutputTest {
  private static URLClassLoader withoutRocksDb;

  @TempDir Path folder;

  @BeforeAll
  static void hideRocksDb() throws IOException {
    withoutRocksDb = ClassPaths.loader(ClassPaths.withoutRocksDb());
    assertThatThrownBy(() -> withoutRocksDb.loadClass("org.rocksdb.RocksDB"))
        .isInstanceOf(ClassNotFoundException.class);
  }

  @AfterAll
  static void closeLoader() throws IOException {
    withoutRocksDb.close();
  }

  /** Versions before 4.3 ignore the format. */
  @ParameterizedTest
  @CsvSource({
    "count, default",
    "tumbling, default",
    "hopping, headers",
    "sliding, default",
    "session, default",
    "session, headers",
    "tumbling on close, default",
    "hopping on close, default",
    "hopping on close, headers",
    "sliding on close, default",
    "session on close, default",
    "inner join, headers",
    "outer join, default",
    "foreign-key join, default",
    "versioned join, default"
  })
  void theOutputIsTheSame(String application, String format) throws Exception {
    List<String> kafkas = Applications.run(application, false, format, folder.resolve("kafkas"));
    List<String> ours = runWithoutRocksDb(application, format);

    assertThat(kafkas).hasSizeGreaterThan(50);
    Answers.assertSame(ours, kafkas);
  }

  @SuppressWarnings("unchecked")
  private List<String> runWithoutRocksDb(String application, String format) throws Exception {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(withoutRocksDb);
    try {
      return (List<String>)
          withoutRocksDb
              .loadClass(Applications.class.getName())
              .getMethod("run", String.class, boolean.class, String.class, Path.class)
              .invoke(null, application, true, format, folder.resolve("ours"));
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
