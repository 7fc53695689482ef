package io.bloomery.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Factory;

/**
 * Unpacks a packed value with lz4-java, which knows no dictionary. So the history becomes literals
 * before the first sequence, and literals are added at the end, where LZ4 itself demands some.
 */
public final class PlainLz4 {
  private static final int TAIL = 12;

  private PlainLz4() {}

  public static byte[] unpack(byte[] history, byte[] packed, int length) {
    ByteBuffer in = ByteBuffer.wrap(packed);
    ByteArrayOutputStream block = new ByteArrayOutputStream();
    ByteArrayOutputStream literals = new ByteArrayOutputStream();
    literals.writeBytes(history);
    while (in.hasRemaining()) {
      int token = Byte.toUnsignedInt(in.get());
      int count = length(token >> 4, in);
      literals.write(packed, in.position(), count);
      if (in.position(in.position() + count).hasRemaining()) {
        int match = in.position();
        length(token & 15, in.position(match + 2));
        writeLiterals(literals, token & 15, block);
        block.write(packed, match, in.position() - match);
      }
    }
    literals.writeBytes(new byte[TAIL]);
    writeLiterals(literals, 0, block);
    byte[] all = new byte[history.length + length + TAIL];
    assertThat(LZ4Factory.safeInstance().safeDecompressor().decompress(block.toByteArray(), all))
        .isEqualTo(all.length);
    return Arrays.copyOfRange(all, history.length, history.length + length);
  }

  private static int length(int inToken, ByteBuffer in) {
    int length = inToken;
    for (int more = inToken == 15 ? 255 : 0; more == 255; length += more) {
      more = Byte.toUnsignedInt(in.get());
    }
    return length;
  }

  private static void writeLiterals(
      ByteArrayOutputStream literals, int matchBits, ByteArrayOutputStream block) {
    block.write(Math.min(15, literals.size()) * 16 + matchBits);
    for (int left = literals.size() - 15; left >= 0; left -= 255) {
      block.write(Math.min(255, left));
    }
    block.writeBytes(literals.toByteArray());
    literals.reset();
  }
}
