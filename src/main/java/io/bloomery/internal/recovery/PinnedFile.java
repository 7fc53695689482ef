package io.bloomery.internal.recovery;

import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.table.References;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** One handle of a {@link PinnedFolder}, which all who open its file share. */
final class PinnedFile implements ReadableFile {
  private final ReadableFile file;
  private final long size;
  private final UnaryOperator<StoreException> onFailure;
  private final References references = new References();

  /** Takes over {@code file}. A read that fails throws what {@code onFailure} makes of that. */
  PinnedFile(ReadableFile file, UnaryOperator<StoreException> onFailure) {
    this.file = file;
    this.size = file.size();
    this.onFailure = onFailure;
  }

  static PinnedFile inMemory(byte[] bytes) {
    ReadableFile file =
        new ReadableFile() {
          @Override
          public long size() {
            return bytes.length;
          }

          @Override
          public byte[] read(long offset, int length) {
            return Arrays.copyOfRange(bytes, (int) offset, (int) offset + length);
          }

          @Override
          public void close() {}
        };
    return new PinnedFile(file, failure -> failure);
  }

  /** Adds a user, who must close it once. */
  ReadableFile share() {
    if (!references.tryRetain()) {
      throw new IllegalStateException("the store is closed");
    }
    return this;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public byte[] read(long offset, int length) {
    try {
      return file.read(offset, length);
    } catch (StoreException e) {
      throw onFailure.apply(e);
    }
  }

  @Override
  public void readInto(byte[] data, long offset, int length) {
    try {
      file.readInto(data, offset, length);
    } catch (StoreException e) {
      throw onFailure.apply(e);
    }
  }

  @Override
  public void close() {
    if (references.release()) {
      file.close();
    }
  }
}
