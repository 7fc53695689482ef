package io.bloomery.internal.disk.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.internal.disk.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(value = OS.LINUX, disabledReason = "needs folders that can be synced")
class FolderSyncTest {
  private final IOException failure = new IOException();

  @TempDir Path folder;

  private FolderSync succeeding(Boolean... outcomes) {
    Iterator<Boolean> next = List.of(outcomes).iterator();
    return new FolderSync(
        channel -> {
          if (!next.next()) {
            throw failure;
          }
        });
  }

  @Test
  void aMountThatSyncsNoFolderIsExcusedEvenBesideOneThatDoes() throws IOException {
    Path proc = Path.of("/proc");
    try (FileChannel channel = FileChannel.open(proc)) {
      assertThatThrownBy(() -> channel.force(true)).isInstanceOf(IOException.class);
    }
    Disk disk = new LocalDisk();
    disk.syncDirectory(folder);
    assertThatCode(() -> disk.syncDirectory(proc)).doesNotThrowAnyException();
  }

  @Test
  void aFailureOnADeviceThatHasSyncedIsReal() throws IOException {
    FolderSync sync = succeeding(true, false, false);
    sync.sync(folder);
    assertThatThrownBy(() -> sync.sync(folder)).isSameAs(failure);
  }

  @Test
  void aFirstFailureThatDoesNotRepeatIsReal() {
    assertThatThrownBy(() -> succeeding(false, true).sync(folder)).isSameAs(failure);
  }

  @Test
  void aMissingFolderIsNotExcused() {
    assertThatThrownBy(() -> succeeding().sync(folder.resolve("none")))
        .isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void freeSpaceIsUnknownOnAMountWithNoSize() {
    assertThat(new LocalDisk().freeBytes(folder)).isBetween(1L, folder.toFile().getTotalSpace());
    assertThat(new LocalDisk().freeBytes(Path.of("/proc"))).isEqualTo(Long.MAX_VALUE);
  }
}
