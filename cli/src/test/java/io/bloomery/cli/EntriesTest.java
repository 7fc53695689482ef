package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.options.KeyRange;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What lies in the files beside the live rows. */
class EntriesTest {
  @TempDir Path folder;

  private Path newest(String suffix) throws IOException {
    return Collections.max(TestStores.files(folder, suffix));
  }

  @Test
  void versionsDeletionsAndExpiriesAreListedInALogAndInATable() throws IOException {
    try (Store store = Store.open(folder, TestStores.manual().build());
        Snapshot ignored = writeHistory(store)) {
      store.sync();
      assertThat(run("inspect", newest(".log"), "--entries").succeeded().out())
          .containsSubsequence(
              "'a' = 'old'",
              "'b' = '\\x1b'",
              "'a' = 'new', expires 2100-01-01T00:00:00Z",
              "deletion",
              "'b'",
              "range deletion",
              "'a0' up to 'c'");
      store.flush();
    }
    assertThat(run("inspect", newest(".sst"), "--entries").succeeded().out())
        .containsSubsequence(
            "'a' = 'new', expires", "'a' = 'old'", "'b' = '\\x1b'", "range deletion");
    assertThat(run("inspect", newest(".sst"), "--entries", "--json", "--limit", 1).out())
        .isEqualTo(
            "{\"sequence\":3,\"kind\":\"value\",\"key\":\"a\",\"value\":\"new\",\"expiresAt\":\"2100-01-01T00:00:00Z\"}\n");
    run("inspect", folder.resolve("MANIFEST"), "--entries").failedWith("no entries");
  }

  private static Snapshot writeHistory(Store store) {
    store.put(TestStores.bytes("a"), TestStores.bytes("old"));
    store.put(TestStores.bytes("b"), TestStores.bytes("\u001b"));
    Snapshot keepsOldVersions = store.snapshot();
    store.put(
        TestStores.bytes("a"), TestStores.bytes("new"), Instant.parse("2100-01-01T00:00:00Z"));
    store.delete(TestStores.bytes("b"));
    store.deleteRange(KeyRange.between(TestStores.bytes("a0"), TestStores.bytes("c")));
    return keepsOldVersions;
  }

  private void writeRuns(int runs, int keys) {
    try (Store store = Store.open(folder, TestStores.manual().build())) {
      for (int run = 0; run < runs; run++) {
        WriteBatch batch = new WriteBatch();
        IntStream.range(0, keys)
            .forEach(i -> batch.put(TestStores.key(i), TestStores.noise(i, 50)));
        store.write(batch);
        store.flush();
      }
    }
  }

  @Test
  void theListGoesOnPastDamageAndEndsWithAnError() throws IOException {
    writeRuns(1, 500);
    TestStores.flipBit(newest(".sst"), 100);
    Outcome list = run("inspect", newest(".sst"), "--entries");

    assertThat(list.status()).isEqualTo(2);
    assertThat(list.out()).contains("key0000000499").doesNotContain("key0000000000");
    assertThat(run("stats", folder, "--json").warned("unknown").json("/spaceAmplification"))
        .isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 20_000})
  void spaceAmplificationIsWhatAMergeWouldFree(int keys) {
    writeRuns(3, keys);
    assertThat(run("stats", folder, "--json").number("/spaceAmplification")).isBetween(2.8, 3.2);
    run("compact", folder).succeeded();
    assertThat(run("stats", folder).out()).containsPattern("Space amplification +1.00");
    run("delete", folder, "--prefix", "key").succeeded();
    assertThat(run("stats", folder, "--json").number("/liveShare")).isZero();
  }
}
