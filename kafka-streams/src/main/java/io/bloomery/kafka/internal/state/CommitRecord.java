package io.bloomery.kafka.internal.state;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.query.Position;
import org.jspecify.annotations.Nullable;

/**
 * What the last commit left, stored beside the rows. Its bytes are a released format, written as by
 * {@link java.io.DataOutput}: the int 1 as its version, the format as UTF, a boolean for dirty, the
 * changelog offsets and the input positions. Each of those two lists is an int count, and then for
 * each item a UTF topic, an int partition and a long offset.
 *
 * @param format how keys and values are encoded: {@code PLAIN}, {@code TIMESTAMPED} or {@code
 *     HEADERS}. Other kinds of store add their layout, as in {@code PLAIN windows in segments of
 *     60000 ms and by time} or {@code versions in segments of 60000 ms}
 * @param isDirty whether rows were put since, which a transaction may yet abort
 */
record CommitRecord(
    String format, boolean isDirty, Map<TopicPartition, Long> offsets, Position position) {
  private static final int VERSION = 1;

  static CommitRecord blank(String format) {
    return new CommitRecord(format, false, Map.of(), Position.emptyPosition());
  }

  CommitRecord dirty() {
    return new CommitRecord(format, true, offsets, position);
  }

  CommitRecord withOffsets(Map<TopicPartition, Long> known) {
    return new CommitRecord(format, isDirty, known, position);
  }

  /** By Kafka's contract, no offsets at all clears them, and a null clears that one. */
  CommitRecord committed(Map<TopicPartition, ? extends @Nullable Long> changes, Position now) {
    Map<TopicPartition, Long> merged = new HashMap<>(changes.isEmpty() ? Map.of() : offsets);
    changes.forEach((partition, offset) -> merged.compute(partition, (same, old) -> offset));
    return new CommitRecord(format, false, merged, now.copy());
  }

  byte[] encode() {
    Map<TopicPartition, Long> inputs = new HashMap<>();
    for (String topic : position.getTopics()) {
      position
          .getPartitionPositions(topic)
          .forEach((partition, offset) -> inputs.put(new TopicPartition(topic, partition), offset));
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeInt(VERSION);
      out.writeUTF(format);
      out.writeBoolean(isDirty);
      write(out, offsets);
      write(out, inputs);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static CommitRecord decode(byte[] bytes) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    int version = in.readInt();
    if (version != VERSION) {
      throw new IOException(
          "its commit record has format version "
              + version
              + ", and this release reads version "
              + VERSION);
    }
    CommitRecord record =
        new CommitRecord(in.readUTF(), in.readBoolean(), read(in), Position.emptyPosition());
    read(in)
        .forEach(
            (input, offset) ->
                record.position.withComponent(input.topic(), input.partition(), offset));
    return record;
  }

  private static void write(DataOutputStream out, Map<TopicPartition, Long> offsets)
      throws IOException {
    out.writeInt(offsets.size());
    for (Map.Entry<TopicPartition, Long> offset : offsets.entrySet()) {
      out.writeUTF(offset.getKey().topic());
      out.writeInt(offset.getKey().partition());
      out.writeLong(offset.getValue());
    }
  }

  private static Map<TopicPartition, Long> read(DataInputStream in) throws IOException {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (int count = in.readInt(); count > 0; count--) {
      offsets.put(new TopicPartition(in.readUTF(), in.readInt()), in.readLong());
    }
    return offsets;
  }
}
