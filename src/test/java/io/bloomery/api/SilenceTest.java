package io.bloomery.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.filter.BloomFilter;
import io.bloomery.options.Compression;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import io.bloomery.rig.ChildJvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With no JVM flag the library prints nothing, and draws no warning from the JVM. */
class SilenceTest {
  static final class Program {
    public static void main(String[] args) {
      for (FilterPolicy filter : List.of(FilterPolicy.bloom(10), FilterPolicy.ribbon(10))) {
        Options options =
            Options.builder()
                .filter(filter)
                .compression(Compression.LZ4)
                .memtableBytes(100_000)
                .build();
        try (Store store = Store.open(Path.of(args[0]), options)) {
          for (int i = 0; i < 5000; i++) {
            store.put(("key" + i).getBytes(UTF_8), new byte[100], Duration.ofDays(1));
          }
          store.compact();
          System.out.println(store.get("key7".getBytes(UTF_8)).length);
        }
      }
      System.out.println(BloomFilter.create(10, 0.01).add("key"));
    }
  }

  @Test
  void aProgramsOutputIsItsOwn(@TempDir Path folder) throws Exception {
    try (ChildJvm program = ChildJvm.start(Program.class, folder)) {
      assertThat(program.finish()).containsExactly("100", "100", "true");
    }
  }
}
