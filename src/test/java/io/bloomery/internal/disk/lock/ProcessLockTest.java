package io.bloomery.internal.disk.lock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.FileId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessLockTest {
  /** On macOS, every empty file on FAT has one inode, and gets its own with its first byte. */
  @Test
  void aLockFileMayChangeItsInodeWhenItIsFirstWritten(@TempDir Path folder) throws IOException {
    FileId.Source fat =
        path -> Files.size(path) == 0 ? new FileId(path.getFileSystem(), "empty") : FileId.of(path);
    Disk.Lock lock = ProcessLock.acquire(folder.resolve("LOCK"), false, fat);
    try {
      assertThat(Files.size(folder.resolve("LOCK"))).isPositive();
      assertThatCode(lock::renew).doesNotThrowAnyException();
    } finally {
      lock.release();
    }
  }
}
