package io.bloomery.concurrency;

import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.error.StoreChangedException;
import io.bloomery.options.KeyRange;
import io.bloomery.options.ReadMode;
import io.bloomery.rig.ChildJvm;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.Warnings;
import io.bloomery.stats.TableStats;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Readers in this process, and in another a writer that flushes and merges without pause. */
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReaderBesideWriterTest {
  private static final int ROUNDS = Fixtures.LONG ? 1500 : 25;
  private static final int SLOTS = 200;
  private static final int PARTS = 4;
  private static final byte[] LAST_BATCH = key(SLOTS * PARTS);

  @TempDir Path root;
  private Path folder;
  private ChildJvm writer;
  private Warnings warnings;

  /** Writes numbered batches, and answers each line with the last number that has returned. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) throws IOException {
      Store store = RealFiles.openUnsynced(Path.of(arguments[0]), RealFiles.churning());
      AtomicInteger returned = new AtomicInteger(lastBatch(store));
      Thread writes =
          new Thread(
              () -> {
                while (true) {
                  store.write(batch(returned.get() + 1));
                  if (returned.incrementAndGet() % 100 == 0) {
                    store.compact();
                  }
                }
              });
      writes.setDaemon(true);
      writes.start();
      BufferedReader in =
          new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      while (in.readLine() != null) {
        boolean isWell = writes.isAlive() && store.stats().backgroundFailures() == 0;
        System.out.println(isWell ? returned.get() : "the writer has failed");
      }
    }
  }

  /** Overwrites one slot, whose parts lie far apart, and records its own number. */
  private static WriteBatch batch(int number) {
    WriteBatch batch = new WriteBatch();
    for (int part = 0; part < PARTS; part++) {
      batch.put(key(part * SLOTS + number % SLOTS), noise(number, 100));
    }
    return batch.put(LAST_BATCH, ByteBuffer.allocate(4).putInt(number).array());
  }

  private static int lastBatch(Store store) {
    byte[] number = store.get(LAST_BATCH);
    return number == null ? 0 : ByteBuffer.wrap(number).getInt();
  }

  /** Checks that the store is as it was after one batch, and returns the number of that. */
  private static int momentOf(Store store) {
    int last = lastBatch(store);
    try (Cursor cursor = store.scan(KeyRange.all())) {
      for (int row = 0; row < SLOTS * PARTS; row++) {
        byte[] expected = noise(last - Math.floorMod(last - row, SLOTS), 100);
        if (!cursor.next()
            || !Arrays.equals(cursor.key(), key(row))
            || !Arrays.equals(cursor.value(), expected)
            || (row % 16 == 0 && !Arrays.equals(store.get(key(row)), expected))) {
          throw new AssertionError("row " + row + " is not as after batch " + last);
        }
      }
    }
    return last;
  }

  @BeforeEach
  void startWriting() throws IOException {
    folder = root.resolve("store");
    warnings = new Warnings();
    writer = ChildJvm.start(Writer.class, folder);
    awaitBatch(SLOTS);
  }

  @AfterEach
  void nobodyWasDisturbed() throws IOException {
    try (ChildJvm ending = writer;
        Warnings heard = warnings) {
      assertThat(ending.ask("")).matches("\\d+");
      assertThat(heard.texts()).isEmpty();
    }
  }

  private int returned() throws IOException {
    return Integer.parseInt(writer.ask(""));
  }

  private void awaitBatch(int number) throws IOException {
    while (returned() < number) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  private static Store read(Path folder, ReadMode mode) {
    return Store.open(folder, RealFiles.churning().readOnly(true).readMode(mode).build());
  }

  private static List<String> tablesOf(Store store) {
    return store.stats().tableStats().stream().map(TableStats::fileName).toList();
  }

  @ParameterizedTest
  @EnumSource
  void aReaderHasEveryReturnedWriteAndKeepsItsMoment(ReadMode mode) throws IOException {
    RealFiles.assumeSupported(mode);
    try (Store first = read(folder, mode)) {
      int moment = lastBatch(first);
      for (int round = 0; round < ROUNDS; round++) {
        int before = returned();
        try (Store reader = read(folder, mode)) {
          assertThat(momentOf(reader)).isBetween(before, returned() + 1);
        }
      }
      awaitBatch(moment + 2 * SLOTS);
      try (Store latest = read(folder, mode)) {
        assertThat(tablesOf(latest)).doesNotContainAnyElementsOf(tablesOf(first));
      }
      assertThat(momentOf(first)).isEqualTo(moment);

      first.checkpoint(root.resolve("checkpoint"));
      try (Store copy = read(root.resolve("checkpoint"), mode)) {
        assertThat(momentOf(copy)).isEqualTo(moment);
      }
    }
  }

  @Test
  void verifyAndBackupsWorkOnALiveStoreAndAfterItsWriterIsKilled() throws IOException {
    Path backup = root.resolve("backup");
    for (int round = 0; round < ROUNDS; round++) {
      assertThat(Store.verify(folder).problems()).isEmpty();
      int before = returned();
      try (Store reader = read(folder, ReadMode.POSITIONAL)) {
        if (round % 50 == 10) {
          writer.kill();
          writer = ChildJvm.start(Writer.class, folder);
          awaitBatch(before + 2 * SLOTS);
        }
        reader.backup(backup);
      }
      try (Store copy = read(backup, ReadMode.POSITIONAL)) {
        assertThat(momentOf(copy)).isGreaterThanOrEqualTo(before);
      }
    }
    assertThat(Store.verify(backup).problems()).isEmpty();
  }

  /** An interrupt inside a read closes the JDK's channel, and a deleted file cannot be opened. */
  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "a deleted file may keep its name there")
  void aReaderThatLosesADeletedFileSaysSoAndNeverCallsItDamage() throws Exception {
    try (Store reader = read(folder, ReadMode.POSITIONAL)) {
      int moment = momentOf(reader);
      while (tablesOf(reader).stream().map(folder::resolve).anyMatch(Files::exists)) {
        awaitBatch(returned() + 10);
      }
      Thread reading = Thread.currentThread();
      Thread pest =
          new Thread(
              () -> {
                while (!Thread.currentThread().isInterrupted()) {
                  reading.interrupt();
                }
              });
      pest.start();
      try {
        while (true) {
          assertThat(momentOf(reader)).isEqualTo(moment);
        }
      } catch (StoreChangedException e) {
        assertThat(e).hasMessageContaining("open the store again");
        assertThat(reader.stats().damagedTables()).isEmpty();
      } finally {
        pest.interrupt();
        while (pest.isAlive()) {
          Thread.onSpinWait();
        }
        Thread.interrupted();
      }
    }
  }
}
