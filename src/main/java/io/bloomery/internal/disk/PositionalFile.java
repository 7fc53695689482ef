package io.bloomery.internal.disk;

import static io.bloomery.internal.disk.DiskErrors.cannot;

import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;

/**
 * Reads with one system call a block, through a channel that all threads share.
 *
 * <p>That channel may be closed at any moment: by the JDK, when a reading thread is interrupted, or
 * by {@link OpenFiles}, to free a descriptor. A read that finds it closed opens it again, and makes
 * sure that the name still leads to the same file: an index in memory would take the blocks of
 * another table for its own, and find keys absent.
 */
final class PositionalFile implements ReadableFile {
  /** The JDK keeps a native buffer for each thread, as large as its largest read. */
  private static final int MAX_READ_BYTES = 128 << 10;

  private final Path path;
  private final OpenOption[] options;
  private final FileId id;
  private final long size;
  private final FileTime modified;
  private volatile FileChannel channel;

  PositionalFile(Path path, OpenOption... options) {
    this.path = path;
    this.options = options;
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      id = FileId.of(path, attributes);
      size = attributes.size();
      modified = attributes.lastModifiedTime();
      channel = OpenFiles.open(path, options);
    } catch (IOException e) {
      throw failure(0, e);
    } catch (UnsupportedOperationException e) {
      throw FileSystemNeeds.lacks("file channels", path, e);
    }
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public byte[] read(long offset, int length) {
    byte[] data = new byte[length];
    readInto(data, offset, length);
    return data;
  }

  @Override
  public void readInto(byte[] data, long offset, int length) {
    for (int done = 0; done < length; done += MAX_READ_BYTES) {
      int part = Math.min(MAX_READ_BYTES, length - done);
      readAtLeast(part, ByteBuffer.wrap(data, done, part), offset + done);
    }
  }

  /** Fills {@code buffer} from {@code offset} until it has gained {@code length} bytes or more. */
  void readAtLeast(int length, ByteBuffer buffer, long offset) {
    try {
      for (int done = 0; done < length; ) {
        int count = offset + length > size ? -1 : readOnce(buffer, offset + done);
        if (count < 0) {
          throw new CorruptionException(path, offset, "the file ends too early");
        }
        done += count;
      }
    } catch (IOException e) {
      throw failure(offset, e);
    }
  }

  private int readOnce(ByteBuffer buffer, long offset) throws IOException {
    int start = buffer.position();
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        FileChannel current = channel;
        try {
          return current.read(buffer, offset);
        } catch (ClosedChannelException e) {
          buffer.position(start);
          reopen(current);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized void reopen(FileChannel closed) throws IOException {
    if (channel == closed) {
      OpenFiles.close(closed);
      checkSameFile(); // Before, so as not to open another store's file, and after, to be sure.
      FileChannel opened = OpenFiles.open(path, options);
      try {
        checkSameFile();
      } catch (IOException | RuntimeException | Error e) {
        OpenFiles.close(opened);
        throw e;
      }
      channel = opened;
    }
  }

  /** The size and the time tell this file from a later one that was given its key. */
  private void checkSameFile() throws IOException {
    BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
    if (!id.equals(FileId.of(path, now))
        || now.size() != size
        || !now.lastModifiedTime().equals(modified)) {
      throw new CorruptionException(path, 0, "the file was replaced or changed while it was open");
    }
  }

  private StoreException failure(long offset, IOException cause) {
    return cause instanceof NoSuchFileException
        ? new CorruptionException(path, offset, "the file is missing")
        : cannot("read", path, cause);
  }

  @Override
  public void close() {
    OpenFiles.close(channel);
  }
}
