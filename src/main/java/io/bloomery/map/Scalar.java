package io.bloomery.map;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.UUID;

/**
 * The layouts of the types that are not records.
 *
 * <p>A number is big-endian, so its most significant byte is compared first. Its sign bit is
 * flipped, since a negative number would otherwise start with a one, and sort last.
 */
enum Scalar implements Layout {
  LONG(Long.BYTES) {
    @Override
    public void write(Object value, Output out) {
      writeSigned((Long) value, out);
    }

    @Override
    public Object read(ByteBuffer in) {
      return readSigned(in);
    }
  },

  INTEGER(Integer.BYTES) {
    @Override
    public void write(Object value, Output out) {
      out.putInt((Integer) value ^ Integer.MIN_VALUE);
    }

    @Override
    public Object read(ByteBuffer in) {
      return in.getInt() ^ Integer.MIN_VALUE;
    }
  },

  /** Java compares the halves of a UUID as signed numbers. */
  UUID(2 * Long.BYTES) {
    @Override
    public void write(Object value, Output out) {
      writeSigned(((UUID) value).getMostSignificantBits(), out);
      writeSigned(((UUID) value).getLeastSignificantBits(), out);
    }

    @Override
    public Object read(ByteBuffer in) {
      return new UUID(readSigned(in), readSigned(in));
    }
  },

  /** The nanoseconds count on from the second, also before 1970, and so have no sign. */
  INSTANT(Long.BYTES + Integer.BYTES) {
    @Override
    public void write(Object value, Output out) {
      Instant time = (Instant) value;
      writeSigned(time.getEpochSecond(), out);
      out.putInt(time.getNano());
    }

    @Override
    public Object read(ByteBuffer in) {
      long seconds = readSigned(in);
      int nanos = in.getInt();
      if (nanos < 0 || nanos > 999_999_999) {
        throw new IllegalArgumentException("its nanoseconds are more than a second has");
      }
      return Instant.ofEpochSecond(seconds, nanos);
    }
  },

  STRING(1) {
    @Override
    public void write(Object value, Output out) {
      String text = (String) value;
      if (isItsOwnBytes(text)) {
        out.growBy(text.length());
        out.putAscii(text);
        out.put(END);
      } else {
        BYTES.write(Utf8.encode(text), out);
      }
    }

    @Override
    public Object read(ByteBuffer in) {
      return Utf8.decode((byte[]) BYTES.read(in));
    }
  },

  /**
   * A length in front would sort "b" before "aa". So the bytes end with a zero, which sorts before
   * all that could follow instead. Within them, 00 is written as 01 01, and 01 as 01 02.
   */
  BYTES(1) {
    @Override
    public void write(Object value, Output out) {
      byte[] bytes = (byte[]) value;
      int escapes = 0;
      for (byte each : bytes) {
        escapes += needsEscape(each) ? 1 : 0;
      }
      out.growBy(bytes.length + escapes);
      int written = 0;
      for (int i = 0; escapes > 0; i++) {
        if (needsEscape(bytes[i])) {
          out.put(bytes, written, i);
          out.put(ESCAPE);
          out.put(bytes[i] + 1);
          written = i + 1;
          escapes--;
        }
      }
      out.put(bytes, written, bytes.length);
      out.put(END);
    }

    @Override
    public Object read(ByteBuffer in) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      for (byte next = in.get(); next != END; next = in.get()) {
        bytes.write(next == ESCAPE ? unescape(in.get()) : next);
      }
      return bytes.toByteArray();
    }
  };

  private static final byte END = 0;
  private static final byte ESCAPE = 1;

  private final int leastBytes;

  Scalar(int leastBytes) {
    this.leastBytes = leastBytes;
  }

  @Override
  public int leastBytes() {
    return leastBytes;
  }

  private static void writeSigned(long value, Output out) {
    out.putLong(value ^ Long.MIN_VALUE);
  }

  private static long readSigned(ByteBuffer in) {
    return in.getLong() ^ Long.MIN_VALUE;
  }

  /** Most keys are ASCII with nothing to escape, and a lookup of those is spared an array. */
  private static boolean isItsOwnBytes(String text) {
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      if (each <= ESCAPE || each > Byte.MAX_VALUE) {
        return false;
      }
    }
    return true;
  }

  private static boolean needsEscape(byte value) {
    return value == END || value == ESCAPE;
  }

  private static byte unescape(byte escaped) {
    byte value = (byte) (escaped - 1);
    if (!needsEscape(value)) {
      throw new IllegalArgumentException("a string or array has 01 with neither 01 nor 02 next");
    }
    return value;
  }
}
