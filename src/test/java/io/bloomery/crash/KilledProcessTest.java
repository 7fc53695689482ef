package io.bloomery.crash;

import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.options.Durability;
import io.bloomery.rig.ChildJvm;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.RealFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KilledProcessTest {
  private static final int WRITERS = 3;
  private static final int SLOTS = 200;
  private static final int KEYS_A_BATCH = 4;

  /** Each thread writes numbered batches, and prints each number once its write has returned. */
  static final class Load {
    private Load() {}

    public static void main(String[] arguments) throws Exception {
      Durability durability = Durability.valueOf(arguments[1]);
      Store store =
          Store.open(Path.of(arguments[0]), RealFiles.churning().durability(durability).build());
      Fixtures.onThreads(
          WRITERS,
          writer -> {
            // Printing fails once the parent has gone.
            for (int n = lastBatch(store, writer) + 1; !System.out.checkError(); n++) {
              store.write(batch(writer, n));
              System.out.print(writer + " " + n + "\n");
            }
          });
    }
  }

  @ParameterizedTest
  @EnumSource
  void aKillLosesNoReturnedWriteAndSplitsNoBatch(Durability durability, @TempDir Path folder)
      throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    int[] returned = new int[WRITERS];
    for (int round = 0; round < (Fixtures.LONG ? 60 : 2); round++) {
      try (ChildJvm child = ChildJvm.start(Load.class, folder, durability)) {
        for (int lines = 150 + random.nextInt(300); lines > 0; lines--) {
          note(child.readLine(), returned);
        }
        child.kill();
        for (String line; (line = child.readLine()) != null; ) {
          note(line, returned);
        }
      }
      // Read-only, so that the next child is the one to recover the files.
      try (Store store = Store.open(folder, RealFiles.options().readOnly(true).build())) {
        assertThat(store.stats().tables()).isPositive();
        for (int writer = 0; writer < WRITERS; writer++) {
          int last = lastBatch(store, writer);
          assertThat(last).isBetween(returned[writer], returned[writer] + 1);
          assertHoldsBatchesUpTo(last, store, writer);
          returned[writer] = last;
        }
      }
    }
    assertThat(Store.verify(folder).problems()).isEmpty();
  }

  private static void note(String line, int[] returned) {
    assertThat(line).matches("\\d \\d+");
    returned[line.charAt(0) - '0'] = Integer.parseInt(line.substring(2));
  }

  /** Overwrites one slot, deletes the next, and records its own number. */
  private static WriteBatch batch(int writer, int number) {
    WriteBatch batch = new WriteBatch();
    for (int part = 0; part < KEYS_A_BATCH; part++) {
      batch.put(slotKey(writer, number, part), noise(number, 100));
      batch.delete(slotKey(writer, number + 1, part));
    }
    return batch.put(new byte[] {(byte) writer}, ByteBuffer.allocate(4).putInt(number).array());
  }

  private static byte[] slotKey(int writer, int number, int part) {
    return key((part * SLOTS + Math.floorMod(number, SLOTS)) * WRITERS + writer);
  }

  private static int lastBatch(Store store, int writer) {
    byte[] number = store.get(new byte[] {(byte) writer});
    return number == null ? 0 : ByteBuffer.wrap(number).getInt();
  }

  private static void assertHoldsBatchesUpTo(int last, Store store, int writer) {
    for (int number = last + 1; number > last + 1 - SLOTS; number--) {
      byte[] expected = number < 1 || number > last ? null : noise(number, 100);
      for (int part = 0; part < KEYS_A_BATCH; part++) {
        assertThat(Arrays.equals(store.get(slotKey(writer, number, part)), expected))
            .as("part %d of batch %d of %d", part, number, last)
            .isTrue();
      }
    }
  }
}
