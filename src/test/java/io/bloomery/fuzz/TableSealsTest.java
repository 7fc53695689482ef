package io.bloomery.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableSettings;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The fuzzer reaches the parsers only if a table still opens after one of its parts has grown. */
class TableSealsTest {
  @Test
  void aPartThatHasGrownIsStillFound() {
    byte[] input = TableSeals.unseal(Tables.write(TableSettings.DEFAULTS, List.of(), 1));
    // The file starts with its range deletions, and the first key's length is the third byte.
    // Enough zeros after that key's own bytes also make the part's size a longer varint.
    int added = 120;
    int keyLength = input[2];
    int keyEnd = 3 + keyLength;
    byte[] grown =
        ByteBuffer.allocate(input.length + added)
            .put(input, 0, keyEnd)
            .put(new byte[added])
            .put(input, keyEnd, input.length - keyEnd)
            .put(2, (byte) (keyLength + added))
            .array();

    Table table = Tables.open(TableSeals.seal(grown));
    assertThat(table.deletions().covering(Samples.key(1), Entry.NEWEST).start())
        .hasSize(keyLength + added);
    table.release();
  }
}
