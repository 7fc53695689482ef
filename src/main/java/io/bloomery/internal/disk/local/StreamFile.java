package io.bloomery.internal.disk.local;

import static io.bloomery.internal.disk.DiskErrors.cannot;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.bloomery.internal.disk.FileSystemNeeds;
import io.bloomery.internal.disk.FirstChannel;
import io.bloomery.internal.disk.WritableFile;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Writes through a stream, because one thread's interrupt would close a channel for all. */
final class StreamFile implements WritableFile {
  /** The JDK copies each write to native memory first, and this bounds the copy. */
  private static final int MAX_WRITE_BYTES = 256 << 10;

  private final Path path;
  private final FileOutputStream stream;

  /**
   * Only a channel makes macOS flush the drive's own cache, and only this kind outlives an
   * interrupt. It is open from the start, so that it hears of every write that fails on its way to
   * the device.
   *
   * <p>Null on Windows, where it would start threads that never end, and the stream's sync will do.
   */
  private final @Nullable AsynchronousFileChannel syncs;

  StreamFile(Path path, boolean append) throws IOException {
    FirstChannel.make();
    this.path = path;
    if (FileSystemNeeds.IS_WINDOWS) {
      // Only a channel's exception has a type that tells when another program holds the file.
      FileChannel.open(path, WRITE, CREATE).close();
      this.syncs = null;
    } else {
      this.syncs = AsynchronousFileChannel.open(path, WRITE, CREATE);
    }
    try {
      // An empty file is not truncated. Ext4 would then write all of it to the device at its close,
      // even a log that is about to be deleted (auto_da_alloc, in the kernel's ext4 guide).
      this.stream = new FileOutputStream(path.toFile(), append || Files.size(path) == 0);
    } catch (IOException | RuntimeException | Error e) {
      try (syncs) {
        throw e;
      }
    }
  }

  @Override
  public void append(byte[] data, int length) {
    try {
      for (int done = 0; done < length; done += MAX_WRITE_BYTES) {
        stream.write(data, done, Math.min(MAX_WRITE_BYTES, length - done));
      }
    } catch (IOException e) {
      throw cannot("write", path, e);
    }
  }

  @Override
  public void sync() {
    try {
      if (syncs == null) {
        stream.getFD().sync();
      } else {
        syncs.force(true);
      }
    } catch (IOException e) {
      throw cannot("sync", path, e);
    }
  }

  @Override
  public void close() {
    try (syncs) {
      stream.close();
    } catch (IOException e) {
      throw cannot("close", path, e);
    }
  }
}
