package io.bloomery.cli.text;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.locks.LockSupport;

/**
 * The process's standard output. {@code System.out} would swallow a failed write, as to a full
 * disk.
 */
public final class StandardOutput extends OutputStream {
  private static final long PAUSE_NANOS = 1_000_000;

  private final FileChannel channel = new FileOutputStream(FileDescriptor.out).getChannel();

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length);
    try {
      while (rest.hasRemaining()) {
        if (channel.write(rest) == 0) {
          LockSupport.parkNanos(PAUSE_NANOS); // A full pipe that was set not to block.
        }
      }
    } catch (IOException e) {
      if (isPipe()) {
        throw new Terminal.ClosedPipeException();
      }
      throw e;
    }
  }

  /** A pipe has no position, and fails for one reason only: its reader has gone. */
  private boolean isPipe() {
    try {
      return channel.position() < 0;
    } catch (IOException e) {
      return true;
    }
  }
}
