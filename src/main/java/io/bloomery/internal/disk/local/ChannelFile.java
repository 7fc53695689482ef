package io.bloomery.internal.disk.local;

import static io.bloomery.internal.disk.DiskErrors.cannot;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.bloomery.internal.base.Uninterruptibly;
import io.bloomery.internal.disk.FileId;
import io.bloomery.internal.disk.WritableFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Writes on a file system other than the machine's own, where only a channel can sync. An interrupt
 * closes that channel, so it is opened again and the step repeated. Each write names its offset,
 * which makes it safe to repeat.
 */
final class ChannelFile implements WritableFile {
  private interface Step {
    void run(FileChannel channel) throws IOException;
  }

  private final Path path;
  private final FileId id;
  private FileChannel channel;
  private long end;
  private boolean closed;

  ChannelFile(Path path, boolean append) throws IOException {
    this.path = path;
    channel =
        append
            ? FileChannel.open(path, WRITE, CREATE)
            : FileChannel.open(path, WRITE, CREATE, TRUNCATE_EXISTING);
    try {
      id = FileId.of(path);
      end = Files.size(path);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  @Override
  public synchronized void append(byte[] data, int length) {
    despiteInterrupts(
        "write",
        open -> {
          for (int done = 0; done < length; ) {
            done += open.write(ByteBuffer.wrap(data, done, length - done), end + done);
          }
        });
    end += length;
  }

  @Override
  public synchronized void sync() {
    despiteInterrupts("sync", open -> open.force(true));
  }

  private void despiteInterrupts(String action, Step step) {
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try {
          step.run(channel);
          return;
        } catch (ClosedChannelException e) {
          reopen();
        }
      }
    } catch (IOException e) {
      throw cannot(action, path, e);
    } finally {
      Uninterruptibly.restore(interrupted);
    }
  }

  private void reopen() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    if (!id.isAt(path)) {
      throw new NoSuchFileException(path.toString());
    }
    channel = FileChannel.open(path, WRITE);
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      channel.close();
    } catch (IOException e) {
      throw cannot("close", path, e);
    }
  }
}
