package io.bloomery.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.KeyChain;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;
import org.junit.jupiter.api.Test;

/** The index and the properties are held to the same limits as the entries that they describe. */
class StoredLimitsTest {
  private static final byte[] LONGEST_KEY = new byte[Limits.MAX_KEY_BYTES];
  private static final byte[] OVERLONG_KEY = new byte[Limits.MAX_KEY_BYTES + 1];

  @Test
  void aSeparatorLongerThanAnyKeyIsRefused() {
    assertThat(indexWith(LONGEST_KEY).separator(0)).isEqualTo(LONGEST_KEY);
    assertThatThrownBy(() -> indexWith(OVERLONG_KEY)).isInstanceOf(MalformedException.class);
  }

  @Test
  void aBoundLongerThanAnyKeysSuccessorIsRefused() {
    assertThat(propertiesWith(1, LONGEST_KEY, LONGEST_KEY).largestKey()).isEqualTo(LONGEST_KEY);
    assertThatThrownBy(() -> propertiesWith(1, Bytes.EMPTY, Bytes.successor(OVERLONG_KEY)))
        .isInstanceOf(MalformedException.class);
    assertThatThrownBy(() -> propertiesWith(1, Bytes.successor(OVERLONG_KEY), new byte[] {1}))
        .isInstanceOf(MalformedException.class);
  }

  @Test
  void aLastSequenceThatNoEntryCanCarryIsRefused() {
    ByteWriter out = new ByteWriter(16);
    Entry.encode(out, Bytes.EMPTY, Entry.MAX_SEQUENCE, Bytes.EMPTY, 1);
    long largest = new Entry().decode(out.array(), 0, out.size()).sequence();

    assertThat(propertiesWith(largest, Bytes.EMPTY, Bytes.EMPTY).lastSequence())
        .isEqualTo((1L << 61) - 1);
    assertThatThrownBy(() -> propertiesWith(largest + 1, Bytes.EMPTY, Bytes.EMPTY))
        .isInstanceOf(MalformedException.class);
  }

  private static TableIndex indexWith(byte[] separator) {
    ByteWriter out = new ByteWriter(16);
    new TableIndex.Line(100, separator, null).writeTo(out, new KeyChain(0));
    return TableIndex.readFrom(new ByteReader(out.array(), 0, out.size()), 0, 100);
  }

  private static TableProperties propertiesWith(long sequence, byte[] smallest, byte[] largest) {
    ByteWriter out = new ByteWriter(16);
    new TableProperties(7, 1, 1, 0, 0, sequence, Entry.NEVER, Entry.NEVER, smallest, largest, 1, 0)
        .writeTo(out);
    return TableProperties.readFrom(new ByteReader(out.array(), 0, out.size()));
  }
}
