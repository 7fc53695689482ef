package io.bloomery.internal.disk.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.error.StoreException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DirectFileTest {
  @Test
  void aFileSystemWithLargeBlocksIsRefusedByName() {
    Path file = Path.of("table");
    assertThat(DirectFile.checkedPageBytes(file, 128 << 10)).isEqualTo(128 << 10);
    assertThatThrownBy(() -> DirectFile.checkedPageBytes(file, 1 << 20))
        .isInstanceOf(StoreException.class)
        .hasMessageContainingAll("ReadMode.DIRECT", "1048576");
  }
}
