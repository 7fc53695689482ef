package io.bloomery.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.RocksDB;

/** Compiles and runs the manual's loop that copies a RocksDB store. */
class LeavingRocksDbTest {
  private static final Pattern EXAMPLE = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
  private static final String FRAME =
      """
    import static java.nio.charset.StandardCharsets.UTF_8;
    import io.bloomery.*;
    import io.bloomery.options.Options;
    import java.nio.file.Path;
    import java.util.*;
    import org.rocksdb.*;

    public class Copy {
      public static void run(String from, Path to) throws Exception { BODY }
    }
    """;
  private static final int ROWS = 3000;

  @Test
  void everyRowOfEveryColumnFamilyArrives(@TempDir Path temp) throws Exception {
    String from = temp.resolve("rocks").toString();
    Rows rows = new Rows(KeyShape.RANDOM, ROWS);
    try (RocksDB db = RocksDB.open(from);
        ColumnFamilyHandle orders =
            db.createColumnFamily(new ColumnFamilyDescriptor("orders".getBytes(UTF_8)))) {
      for (int row = 0; row < ROWS; row++) {
        db.put(orders, rows.key(row, new byte[16]), rows.value(row, new byte[1000]));
      }
      db.put(new byte[0], new byte[] {7});
      db.delete(orders, rows.key(0, new byte[16]));
    }

    String body =
        EXAMPLE
            .matcher(Files.readString(Path.of("../docs/from-rocksdb.md")))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    Path source = Files.writeString(temp.resolve("Copy.java"), FRAME.replace("BODY", body));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {temp.toUri().toURL()})) {
      loader
          .loadClass("Copy")
          .getMethod("run", String.class, Path.class)
          .invoke(null, from, temp.resolve("copy"));
    }

    try (Store store = Store.open(temp.resolve("copy"))) {
      assertThat(store.keyspace("default").get(new byte[0])).containsExactly(7);
      for (int row = 0; row < ROWS; row++) {
        assertThat(store.keyspace("orders").get(rows.key(row, new byte[16])))
            .isEqualTo(row == 0 ? null : rows.value(row, new byte[1000]));
      }
    }
  }
}
