package io.bloomery.internal.base;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Fields that each carry a tag and a length, so that a reader can skip those that it does not know.
 * Tag 0 ends them.
 */
public final class Fields {
  private static final int END = 0;

  private final Map<Long, ByteReader> contents = new HashMap<>();

  private Fields() {}

  public static void write(ByteWriter out, int tag, Consumer<ByteWriter> contents) {
    ByteWriter field = new ByteWriter(16);
    contents.accept(field);
    out.writeVarint(tag);
    out.writeVarint(field.size());
    out.write(field.array(), 0, field.size());
  }

  public static void writeVarint(ByteWriter out, int tag, long value) {
    write(out, tag, field -> field.writeVarint(value));
  }

  public static void writeEnd(ByteWriter out) {
    out.writeVarint(END);
  }

  public static Fields readFrom(ByteReader in) {
    Fields fields = new Fields();
    for (long tag = in.readVarint(); tag != END; tag = in.readVarint()) {
      MalformedException.require(
          fields.contents.put(tag, in.readPart()) == null, "a field is repeated");
    }
    return fields;
  }

  public boolean has(int tag) {
    return contents.containsKey((long) tag);
  }

  /** Parses a field that must be there, and that {@code parser} must use up. */
  public <T> T read(int tag, Function<ByteReader, T> parser) {
    ByteReader field = contents.get((long) tag);
    if (field == null) {
      throw new MalformedException("field " + tag + " is missing");
    }
    T value = parser.apply(field);
    field.requireEnd();
    return value;
  }

  public long readVarint(int tag) {
    return read(tag, ByteReader::readVarint);
  }
}
