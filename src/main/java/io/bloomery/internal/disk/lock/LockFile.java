package io.bloomery.internal.disk.lock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.bloomery.internal.disk.FileSystemNeeds;
import io.bloomery.internal.disk.FirstChannel;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The one descriptor that this process has of a lock file. Its text is read and written through
 * that descriptor, since closing a second one would drop the lock, and not through its channel,
 * which an interrupt would close.
 */
final class LockFile {
  private static final int MAX_TEXT_BYTES = 1024;

  /**
   * Windows lets nobody read locked bytes. So that a backup can, the lock lies far past the text.
   */
  private static final long LOCKED_BYTE = 1 << 30;

  /**
   * Locked while the lock is being taken. Java can take a lock again only after giving it up, and
   * this keeps others out in between. It also tells a holder that has dropped its lock that the
   * process which has it now may yet be refused.
   */
  private static final long GATE_BYTE = LOCKED_BYTE + 1;

  private final FileChannel channel;
  private @Nullable FileLock held;
  private @Nullable FileLock gate;

  /** Null on a file system other than the machine's own, where the text is always empty. */
  private final @Nullable RandomAccessFile contents;

  private LockFile(FileChannel channel, @Nullable RandomAccessFile contents) {
    this.channel = channel;
    this.contents = contents;
  }

  static LockFile open(Path path, boolean readOnly) throws IOException {
    FirstChannel.make();
    if (!FileSystemNeeds.isDefault(path)) {
      return new LockFile(openChannel(path, readOnly), null);
    }
    try {
      RandomAccessFile contents = new RandomAccessFile(path.toFile(), readOnly ? "r" : "rw");
      return new LockFile(contents.getChannel(), contents);
    } catch (FileNotFoundException e) {
      openChannel(path, readOnly).close(); // Throws the same cause, with a type that names it.
      throw e;
    }
  }

  private static FileChannel openChannel(Path path, boolean readOnly) throws IOException {
    return readOnly ? FileChannel.open(path, READ) : FileChannel.open(path, WRITE, CREATE);
  }

  /**
   * Returns false if another process has the operating system's lock, or is taking it. Otherwise
   * the caller must {@link #openGate} once it has decided to keep the lock.
   */
  synchronized boolean tryLock(boolean shared) throws IOException {
    gate = channel.tryLock(GATE_BYTE, 1, shared);
    if (gate == null) {
      return false;
    }
    try {
      release(held);
      held = null;
      held = channel.tryLock(LOCKED_BYTE, 1, shared);
      return held != null;
    } catch (IOException | RuntimeException | Error e) {
      openGate();
      throw e;
    }
  }

  synchronized void openGate() throws IOException {
    release(gate);
    gate = null;
  }

  /**
   * Takes the lock again, and returns false if another process has got it. While one is still
   * trying, the next call will tell.
   */
  synchronized boolean renew() throws IOException {
    try {
      return tryLock(false) || gate == null;
    } catch (OverlappingFileLockException thisProcessIsTrying) {
      return true;
    } finally {
      openGate();
    }
  }

  /** The gate goes last, or a holder could find the lock taken and the gate open. */
  synchronized void unlock() throws IOException {
    release(held);
    held = null;
    openGate();
  }

  private static void release(@Nullable FileLock lock) throws IOException {
    if (lock != null) {
      lock.release();
    }
  }

  synchronized String text() throws IOException {
    if (contents == null) {
      return "";
    }
    byte[] bytes = new byte[MAX_TEXT_BYTES];
    contents.seek(0);
    return new String(bytes, 0, Math.max(0, contents.read(bytes)), UTF_8);
  }

  /** The text is never synced: a power loss also ends the process that it names. */
  synchronized void setText(String text) throws IOException {
    if (contents != null) {
      // Cut afterwards, so that a line which replaces another never leaves the file empty.
      contents.seek(0);
      contents.write(text.getBytes(UTF_8));
      contents.setLength(contents.getFilePointer());
    }
  }

  synchronized void close() throws IOException {
    try (channel) {
      unlock();
    }
  }
}
