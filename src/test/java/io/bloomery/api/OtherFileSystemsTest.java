package io.bloomery.api;

import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import io.bloomery.Store;
import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.error.StoreLockedException;
import io.bloomery.options.Durability;
import io.bloomery.options.KeyRange;
import io.bloomery.options.ReadMode;
import io.bloomery.rig.RealFiles;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OtherFileSystemsTest {
  @TempDir Path local;

  static Stream<Named<Configuration>> kinds() {
    return Stream.of(
        Named.of("unix", Configuration.unix()),
        Named.of("macOS", Configuration.osX()),
        Named.of("Windows", Configuration.windows()));
  }

  private static void assertHolds(Path folder, int keys) {
    assertThat(Store.verify(folder).problems()).isEmpty();
    try (Store store = Store.open(folder)) {
      assertThat(keysOf(store, KeyRange.all())).hasSize(keys);
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aStoreLivesOnJimfs(Configuration kind) throws IOException {
    try (FileSystem memory = Jimfs.newFileSystem(kind)) {
      Path folder = memory.getPath("data", "store");
      try (Store store = Store.open(folder, RealFiles.churning().build())) {
        fill(store, 0, 500, 1);
        store.compact();
        fill(store, 500, 510, 1);
        store.checkpoint(memory.getPath("copy"));
        store.checkpoint(local.resolve("copy"));
        assertThatThrownBy(() -> Store.open(folder)).isInstanceOf(StoreLockedException.class);
      }
      Store.repair(folder, memory.getPath("repaired"));
      Stream.of(folder, memory.getPath("copy"), memory.getPath("repaired"), local.resolve("copy"))
          .forEach(each -> assertHolds(each, 510));
    }
  }

  @Test
  void twoFileSystemsThatNumberTheirFilesAlikeHaveTheirOwnLocks() throws IOException {
    try (FileSystem one = Jimfs.newFileSystem(Configuration.unix());
        FileSystem two = Jimfs.newFileSystem(Configuration.unix());
        Store first = Store.open(one.getPath("/store"));
        Store second = Store.open(two.getPath("/store"))) {
      fill(first, 0, 1, 1);
      assertThat(keysOf(second, KeyRange.all())).isEmpty();
    }
  }

  @Test
  void damageNamesAFileOfTheSameFileSystem() throws IOException {
    try (FileSystem memory = Jimfs.newFileSystem(Configuration.unix())) {
      Path folder = memory.getPath("/store");
      try (Store store = Store.open(folder)) {
        fill(store, 0, 10, 1);
        store.flush();
      }
      Path table = Files.write(files(folder, ".sst").get(0), new byte[3]);
      assertThatThrownBy(() -> Store.open(folder))
          .isInstanceOfSatisfying(
              CorruptionException.class, e -> assertThat(e.file()).isEqualTo(table));
    }
  }

  @Test
  void interruptsFailNoCall() throws Exception {
    try (FileSystem memory = Jimfs.newFileSystem(Configuration.unix())) {
      Path folder = memory.getPath("/store");
      FutureTask<Integer> work =
          new FutureTask<>(
              () -> {
                try (Store store =
                    Store.open(
                        folder, RealFiles.churning().durability(Durability.SYNCED).build())) {
                  fill(store, 0, 2000, 1);
                  store.compact();
                  return keysOf(store, KeyRange.all()).size();
                }
              });
      Thread worker = new Thread(work);
      worker.start();
      while (!work.isDone()) {
        worker.interrupt();
        LockSupport.parkNanos(10_000);
      }
      assertThat(work.get()).isEqualTo(2000);
      assertHolds(folder, 2000);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DIRECT", "MAPPED"})
  void aReadModeThatNeedsTheMachinesOwnFilesIsRefusedByName(ReadMode mode) throws IOException {
    RealFiles.assumeSupported(mode);
    try (FileSystem memory = Jimfs.newFileSystem(Configuration.unix())) {
      Path folder = memory.getPath("/store");
      assertThatThrownBy(() -> Store.open(folder, manual().readMode(mode).build()))
          .isInstanceOf(StoreException.class)
          .hasMessageContainingAll("jimfs", "ReadMode." + mode);
      assertThat(folder).doesNotExist();
    }
  }

  @Test
  void anArchiveIsRefusedByNameAndLeftAsItWas() throws IOException {
    try (FileSystem zip =
        FileSystems.newFileSystem(local.resolve("a.zip"), Map.of("create", true))) {
      for (String folder : new String[] {"/", "/store"}) {
        assertThatThrownBy(() -> Store.open(zip.getPath(folder)))
            .isInstanceOf(StoreException.class)
            .hasMessageContainingAll("jar file system", "cannot hold a store");
      }
      assertThat(files(zip.getPath("/"), "")).isEmpty();
    }
  }
}
