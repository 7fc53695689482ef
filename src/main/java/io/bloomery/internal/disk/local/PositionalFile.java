package io.bloomery.internal.disk.local;

import static io.bloomery.internal.disk.DiskErrors.cannotOrBusy;

import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Uninterruptibly;
import io.bloomery.internal.disk.FileSystemNeeds;
import io.bloomery.internal.disk.ReadableFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/**
 * Reads with one system call a block, through a channel that all threads share.
 *
 * <p>That channel may be closed at any moment: by the JDK, when a reading thread is interrupted, or
 * by {@link OpenFiles}, to free a descriptor. A read that finds it closed opens it again, and makes
 * sure that the name still leads to the same file: an index in memory would take the blocks of
 * another table for its own, and find keys absent.
 *
 * <p>A file is known by its size and its last bytes, where a table has its random identity. Its
 * time and its inode say nothing: backups and file systems change both, and reuse inodes.
 */
final class PositionalFile implements ReadableFile {
  /** The JDK keeps a native buffer for each thread, as large as its largest read. */
  private static final int MAX_READ_BYTES = 128 << 10;

  private final Path path;
  private final OpenOption[] options;

  /** What the offset, the length and the memory of each read must be a multiple of. */
  private final int alignment;

  private final long size;
  private final byte[] tail;
  private volatile FileChannel channel;

  PositionalFile(Path path) {
    this(path, 1, StandardOpenOption.READ);
  }

  PositionalFile(Path path, int alignment, OpenOption... options) {
    this.path = path;
    this.options = options;
    this.alignment = alignment;
    try {
      Opened opened = open(Long.MAX_VALUE);
      size = opened.size;
      tail = opened.tail;
      channel = opened.channel;
    } catch (IOException e) {
      throw failure(0, e);
    } catch (UnsupportedOperationException e) {
      throw FileSystemNeeds.lacks("file channels", path, e);
    }
  }

  /** A new channel, and what identifies the file behind it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  private record Opened(FileChannel channel, long size, byte[] tail) {}

  /** Looks at no more than {@code maxSize} bytes, since a writer may have added to a log. */
  private Opened open(long maxSize) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        FileChannel opened = OpenFiles.open(path, options);
        try {
          return identify(opened, Math.min(maxSize, opened.size()));
        } catch (ClosedChannelException again) {
          OpenFiles.close(opened);
        } catch (IOException | RuntimeException | Error e) {
          OpenFiles.close(opened);
          throw e;
        }
      }
    } finally {
      Uninterruptibly.restore(interrupted);
    }
  }

  private Opened identify(FileChannel opened, long length) throws IOException {
    byte[] last = new byte[(int) Math.min(TAIL_BYTES, length)];
    int lead = (int) ((length - last.length) % alignment);
    ByteBuffer buffer =
        alignment == 1
            ? ByteBuffer.allocate(last.length)
            : ByteBuffer.allocateDirect(3 * alignment).alignedSlice(alignment);
    while (buffer.position() < lead + last.length) {
      if (opened.read(buffer, length - last.length - lead + buffer.position()) < 0) {
        throw new CorruptionException(path, length - last.length, "the file ends too early");
      }
    }
    buffer.get(lead, last);
    return new Opened(opened, length, last);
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
      Uninterruptibly.restore(interrupted);
    }
  }

  private synchronized void reopen(FileChannel closed) throws IOException {
    if (channel == closed) {
      OpenFiles.close(closed);
      Opened opened = open(size);
      if (opened.size != size || !Arrays.equals(opened.tail, tail)) {
        OpenFiles.close(opened.channel);
        throw new CorruptionException(
            path, 0, "the file was replaced or changed while it was open");
      }
      channel = opened.channel;
    }
  }

  private StoreException failure(long offset, IOException cause) {
    return cause instanceof NoSuchFileException
        ? new CorruptionException(path, offset, "the file is missing")
        : cannotOrBusy("read", path, cause);
  }

  @Override
  public void close() {
    OpenFiles.close(channel);
  }
}
