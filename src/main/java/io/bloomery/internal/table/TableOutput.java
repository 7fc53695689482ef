package io.bloomery.internal.table;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.entry.Entry;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * Puts a table's blocks into its file: it places and seals them.
 *
 * <p>A device reads whole pages, so a block that lies across two costs twice as much. A data block
 * therefore ends where its page does, and a small gap is filled with zeros. If the gap is larger,
 * the next entry alone lies across the border.
 */
final class TableOutput {
  static final int PAGE_BYTES = 4096;

  private static final int MAX_PADDING_BYTES = PAGE_BYTES / 8;
  private static final byte[] PADDING = new byte[MAX_PADDING_BYTES];
  private static final int WRITE_BYTES = 64 << 10;

  private final WritableFile file;
  private final ByteWriter pending = new ByteWriter(WRITE_BYTES + 2 * PAGE_BYTES);
  private long written;

  TableOutput(WritableFile file) {
    this.file = file;
  }

  static long withMostPadding(long bytes) {
    return bytes * PAGE_BYTES / (PAGE_BYTES - MAX_PADDING_BYTES);
  }

  long offset() {
    return written + pending.size();
  }

  /** Returns the size for the next data block. */
  int room() {
    return PAGE_BYTES - (int) (offset() % PAGE_BYTES);
  }

  /** Writes and empties a data block, and returns its size. The last one needs no padding. */
  int writeData(DataBlockBuilder block, boolean isLast) {
    int start = pending.size();
    block.drainTo(pending);
    if (!isLast) {
      pad();
    }
    return end(BlockType.DATA, start);
  }

  /** Returns how many zeros it has added. */
  private int pad() {
    int gap = Math.floorMod(-offset() - BlockType.TRAILER_BYTES, PAGE_BYTES);
    int padding = gap <= MAX_PADDING_BYTES ? gap : 0;
    pending.write(PADDING, 0, padding);
    return padding;
  }

  /**
   * Writes a block that has only the key of {@code entry}, with the entry's body, and returns its
   * size. The body goes to the file in pieces.
   */
  int writeLarge(DataBlockBuilder block, Entry entry) {
    long offset = offset();
    int start = pending.size();
    block.drainTo(pending);
    CRC32C checksum = new CRC32C();
    checksum.update(pending.array(), start, pending.size() - start);
    checksum.update(entry.array(), entry.bodyStart(), entry.end() - entry.bodyStart());
    for (int at = entry.bodyStart(); at < entry.end(); at += WRITE_BYTES) {
      writePending();
      pending.write(entry.array(), at, Math.min(entry.end(), at + WRITE_BYTES));
    }
    checksum.update(PADDING, 0, pad());
    BlockType.DATA.appendTrailer(pending, checksum, offset);
    return (int) (offset() - offset);
  }

  /** Writes any other block, and returns its size. */
  int write(BlockType type, Consumer<ByteWriter> contents) {
    int start = pending.size();
    contents.accept(pending);
    return end(type, start);
  }

  /** Ends the block that begins at {@code start} of the pending bytes, and returns its size. */
  private int end(BlockType type, int start) {
    type.appendTrailer(pending, start, written + start);
    int size = pending.size() - start;
    if (pending.size() >= WRITE_BYTES) {
      writePending();
    }
    return size;
  }

  /** Ends the file, and syncs it. */
  void finish(Footer footer) {
    footer.writeTo(pending);
    writePending();
    file.sync();
  }

  private void writePending() {
    file.append(pending.array(), pending.size());
    written += pending.size();
    pending.clear();
  }
}
