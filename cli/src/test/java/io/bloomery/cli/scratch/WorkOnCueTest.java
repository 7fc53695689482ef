package io.bloomery.cli.scratch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.options.Options;
import io.bloomery.stats.TableStats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkOnCueTest {
  @TempDir Path first;
  @TempDir Path second;

  private final WorkOnCue work = new WorkOnCue();

  private Store withOneTable(Path folder) {
    Store store = work.open(folder, Options.builder());
    store.put(bytes("a"), bytes("1"));
    store.put(bytes("z"), bytes("2"));
    store.flush();
    return store;
  }

  private static TableStats tableOf(Store store) {
    return store.stats().tableStats().get(0);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  @Test
  void everyStoreSamplesTheSameLookups() {
    List<Long> checks = checksAfterEachMiss(first);

    assertThat(checks).last().isNotEqualTo(0L);
    assertThat(checksAfterEachMiss(second)).isEqualTo(checks);
  }

  private List<Long> checksAfterEachMiss(Path folder) {
    List<Long> checks = new ArrayList<>();
    try (Store store = withOneTable(folder)) {
      for (int i = 0; i < 1000; i++) {
        store.get(bytes("missing" + i));
        checks.add(tableOf(store).observedChecks());
      }
    }
    return checks;
  }

  @Test
  void aTableStillCannotPassForItsTwin() throws IOException {
    assertThat(tableIn(first)).isNotEqualTo(tableIn(second));
  }

  private byte[] tableIn(Path folder) throws IOException {
    try (Store store = withOneTable(folder)) {
      return Files.readAllBytes(folder.resolve(tableOf(store).fileName()));
    }
  }
}
