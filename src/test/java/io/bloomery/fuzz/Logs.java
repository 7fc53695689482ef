package io.bloomery.fuzz;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.log.LogReader;
import io.bloomery.internal.log.LogWriter;
import io.bloomery.internal.log.RecordHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * Logs, replayed as after a crash and as after a clean close. An input holds each checksum XORed
 * with the right one, so a record is intact until a mutation hits that very field and tears it.
 */
final class Logs implements Format {
  /** That of the first release's log, whose seals depend on it. */
  private static final int NUMBER = 5;

  private static final int CHECKSUM_AT = 12;
  private static final int SEAL_AT = 16;

  @Override
  public List<byte[]> samples() {
    return List.of(
        write(1, false),
        write(3, false),
        write(3, true),
        Samples.ofEarlierFormats("v1/bloom/000005.log").get(0));
  }

  private static byte[] write(int batches, boolean synced) {
    OneFileDisk disk = new OneFileDisk(Bytes.EMPTY);
    try (LogWriter log =
        new LogWriter(disk.create(disk.folder().log(NUMBER)), NUMBER, 0, new LongAdder())) {
      for (int size = 1; size <= batches; size++) {
        ByteWriter record = new ByteWriter(64);
        record.skip(RecordHeader.BYTES);
        for (Entry entry : Samples.entries(size, 1, 4)) {
          record.write(entry.array(), entry.start(), entry.end());
        }
        Samples.deletions(size - 1).tombstones().forEach(span -> Entry.encode(record, span));
        log.append(record);
        log.syncTo(synced ? log.length() : 0);
      }
    }
    return disk.bytes();
  }

  @Override
  public byte[] unseal(byte[] file) {
    byte[] input = file.clone();
    for (int at = 0; at < file.length; at += RecordHeader.BYTES + Bytes.getInt(file, at)) {
      Bytes.setInt(input, at + CHECKSUM_AT, 0);
      Bytes.setInt(input, at + SEAL_AT, 0);
    }
    return input;
  }

  @Override
  public byte[] seal(byte[] input) {
    byte[] file = input.clone();
    for (int at = 0; at + RecordHeader.BYTES <= file.length; ) {
      int start = at + RecordHeader.BYTES;
      int end = (int) Math.min(file.length, start + Integer.toUnsignedLong(Bytes.getInt(file, at)));
      xor(file, at + CHECKSUM_AT, Bytes.checksum(file, start, end));
      xor(
          file,
          at + SEAL_AT,
          Bytes.checksum(file, at, at + SEAL_AT) ^ at ^ Integer.reverse(NUMBER));
      at = end;
    }
    return file;
  }

  private static void xor(byte[] file, int at, int bits) {
    Bytes.setInt(file, at, Bytes.getInt(file, at) ^ bits);
  }

  @Override
  public void read(byte[] file, Trial trial) {
    OneFileDisk disk = new OneFileDisk(file);
    for (long durableBytes : new long[] {0, file.length}) {
      try (LogReader log = new LogReader(disk, disk.folder().log(NUMBER), NUMBER)) {
        List<Entry> entries = new ArrayList<>();
        trial.step(() -> log.replay(durableBytes, record -> entries.addAll(record.entries())));
        entries.forEach(entry -> trial.step(() -> contentsOf(entry)));
      }
    }
  }

  private static Object contentsOf(Entry entry) {
    return entry.isRangeDeletion() ? entry.tombstone().end() : List.of(entry.key(), entry.value());
  }
}
