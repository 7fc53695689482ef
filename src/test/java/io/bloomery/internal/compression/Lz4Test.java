package io.bloomery.internal.compression;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.PlainLz4;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds both halves of the codec to lz4-java, on random input that is rich in repeats. */
class Lz4Test {
  private static final int ROUNDS = Fixtures.LONG ? 20_000 : 150;

  private final SplittableRandom random = new SplittableRandom(1);

  /** Returns noise, runs, and pieces of {@code history} and of itself, up to a random length. */
  private byte[] after(byte[] history, int maxLength) {
    int length = random.nextInt(1 + (maxLength >> random.nextInt(8)));
    byte[] all = Arrays.copyOf(history, history.length + length);
    for (int at = history.length; at < all.length; ) {
      int end = Math.min(all.length, at + 1 + random.nextInt(2 << random.nextInt(10)));
      int distance = at == 0 ? 0 : random.nextInt(1 + Math.min(at, 1 << random.nextInt(18)));
      for (; at < end; at++) {
        all[at] = distance == 0 ? (byte) random.nextInt() : all[at - distance];
      }
    }
    return Arrays.copyOfRange(all, history.length, all.length);
  }

  private static byte[] pack(Lz4Encoder encoder, byte[] key, byte[] value) {
    ByteWriter out = new ByteWriter(16);
    encoder.follow(key, 0, key.length);
    assertThat(encoder.pack(value, 0, value.length, out, 2 * value.length + 16)).isTrue();
    return Arrays.copyOf(out.array(), out.size());
  }

  private static byte[] unpack(byte[] dictionary, byte[] key, byte[] packed, int length) {
    byte[] value = new byte[length];
    byte[] keyInBlock = Bytes.concat(bytes("before"), key);
    new Lz4Decoder(packed, 0, packed.length)
        .unpack(dictionary, keyInBlock, 6, key.length, value, length);
    return value;
  }

  @Test
  void whatIsPackedIsUnpackedHereAndByLz4Java() {
    long plainBytes = 0;
    long packedBytes = 0;
    for (int round = 0; round < ROUNDS; round++) {
      byte[] dictionary = after(Bytes.EMPTY, Dictionary.MAX_BYTES);
      Lz4Encoder encoder = new Lz4Encoder(Dictionary.of(dictionary));
      for (int i = 0; i < 20; i++) {
        byte[] key = after(dictionary, i == 7 ? 65_536 : 100);
        byte[] history = Bytes.concat(dictionary, key);
        byte[] value = after(history, i % 5 == 0 ? 200_000 : 600);
        byte[] packed = pack(encoder, key, value);

        boolean standsAlone = value.length > Dictionary.MAX_VALUE_BYTES;
        assertThat(PlainLz4.unpack(standsAlone ? Bytes.EMPTY : history, packed, value.length))
            .isEqualTo(value);
        assertThat(unpack(dictionary, key, packed, value.length)).isEqualTo(value);
        plainBytes += value.length;
        packedBytes += packed.length;
      }
    }
    assertThat(packedBytes).isLessThan(plainBytes / 2);
  }

  @Test
  void whatLz4JavaPacksIsUnpacked() {
    LZ4Factory lz4 = LZ4Factory.safeInstance();
    for (int round = 0; round < ROUNDS; round++) {
      byte[] value = after(Bytes.EMPTY, 100_000);
      for (LZ4Compressor compressor : List.of(lz4.fastCompressor(), lz4.highCompressor(3))) {
        assertThat(unpack(Bytes.EMPTY, Bytes.EMPTY, compressor.compress(value), value.length))
            .isEqualTo(value);
      }
    }
  }

  @Test
  void changedBytesAreRefusedOrMeanWhatTheyMeanToLz4Java() {
    int refused = 0;
    int read = 0;
    for (int round = 0; round < ROUNDS; round++) {
      byte[] dictionary = after(Bytes.EMPTY, 2000);
      byte[] key = after(dictionary, 100);
      byte[] history = Bytes.concat(dictionary, key);
      byte[] value = Bytes.concat(after(history, 2000), new byte[1]);
      byte[] packed = pack(new Lz4Encoder(Dictionary.of(dictionary)), key, value);
      for (int i = 0; i < 100; i++) {
        byte[] changed =
            Arrays.copyOf(
                packed, i % 4 == 0 ? 1 + random.nextInt(packed.length + 3) : packed.length);
        changed[random.nextInt(changed.length)] = (byte) (i % 3 == 0 ? 255 : random.nextInt());
        try {
          byte[] unpacked = unpack(dictionary, key, changed, value.length);
          assertThat(unpacked).isEqualTo(PlainLz4.unpack(history, changed, value.length));
          read++;
        } catch (MalformedException e) {
          refused++;
        }
      }
    }
    assertThat(List.of(refused, read)).allMatch(count -> count > ROUNDS);
  }

  @Test
  void oneMatchMayRunThroughTheDictionaryTheKeyAndTheValue() {
    assertThat(unpack(bytes("abcd"), bytes("ef"), hex("18" + "67" + "0500"), 13))
        .isEqualTo(bytes("gcdefgcdefgcd"));
  }

  /** Each would give eight bytes, after a dictionary and a key of two each. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "040000",
        "040500",
        "050400",
        "030400",
        "0404",
        "8061",
        "f0ffff",
        "0f0400",
        "0404001061"
      })
  void sequencesThatDoNotAddUpAreRefused(String packed) {
    assertThat(unpack(bytes("ab"), bytes("cd"), hex("040400"), 8)).isEqualTo(bytes("abcdabcd"));
    assertThatThrownBy(() -> unpack(bytes("ab"), bytes("cd"), hex(packed), 8))
        .isInstanceOf(MalformedException.class);
  }

  @Test
  void noiseIsGivenUpBeforeItIsCopied() {
    byte[] noise = Fixtures.noise(1, 1 << 20);
    ByteWriter out = new ByteWriter(16);
    assertThat(new Lz4Encoder(Dictionary.NONE).pack(noise, 0, noise.length, out, noise.length - 9))
        .isFalse();
    assertThat(out.size()).isZero();
  }

  @Test
  void longHexIsGivenUpEarlyButNoiseMayComeBeforeWhatShrinks() {
    Lz4Encoder encoder = new Lz4Encoder(Dictionary.NONE);
    byte[] hex = bytes(Fixtures.hexOf(Fixtures.noise(1, 2 << 20)));
    assertThat(encoder.pack(hex, 0, hex.length, new ByteWriter(16), hex.length / 8 * 7)).isFalse();
    assertThat(encoder.probes()).isLessThan(hex.length / 100);

    byte[] mixed = Arrays.copyOf(Fixtures.noise(1, 1 << 20), 2 << 20);
    assertThat(encoder.pack(mixed, 0, mixed.length, new ByteWriter(16), mixed.length / 8 * 7))
        .isTrue();
  }
}
