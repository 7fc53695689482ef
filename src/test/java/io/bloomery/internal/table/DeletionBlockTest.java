package io.bloomery.internal.table;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.RangeDeletionsBuilder;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.RealFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Stored range deletions: what a reader refuses, and how it knows the start of an unfinished one.
 */
class DeletionBlockTest {
  private static List<RangeTombstone> layer(long first, long second) {
    return List.of(
        new RangeTombstone(key(0), key(1), first), new RangeTombstone(key(1), key(2), second));
  }

  private static RangeDeletions stored(List<RangeTombstone> first, List<RangeTombstone> second) {
    RangeDeletionsBuilder builder = new RangeDeletionsBuilder();
    first.forEach(builder::add);
    builder.endLayer();
    second.forEach(builder::add);
    ByteWriter out = new ByteWriter(64);
    DeletionBlock.write(builder.build(), out);
    return DeletionBlock.read(new ByteReader(out.array(), 0, out.size()));
  }

  @Test
  void aLayerThatIsNotOlderThanAllBeforeItIsRefused() {
    assertThat(stored(layer(4, 3), layer(1, 2)).layerCount()).isEqualTo(2);
    assertThatThrownBy(() -> stored(layer(4, 2), layer(1, 3)))
        .isInstanceOf(MalformedException.class);
    assertThatThrownBy(() -> stored(layer(4, 3), layer(3, 1)))
        .isInstanceOf(MalformedException.class);
  }

  @Test
  void aTableOfRangeDeletionsThatACrashCutShortIsDeletedAtTheNextOpen(@TempDir Path folder)
      throws IOException {
    try (Store store = RealFiles.openUnsynced(folder, manual())) {
      store.put(key(0), key(0));
      store.put(key(1000), key(0));
      store.flush();
      for (int row = 1; row < 1000; row += 2) {
        store.deleteRange(KeyRange.between(key(row), key(row + 1)));
      }
      store.flush();
    }
    byte[] whole = Files.readAllBytes(files(folder, ".sst").get(1));
    Path unfinished = Files.write(folder.resolve("000020.sst"), Arrays.copyOf(whole, 1024));
    Path foreign = Files.write(folder.resolve("000021.sst"), bytes("somebody's notes"));

    RealFiles.openUnsynced(folder, manual()).close();
    assertThat(unfinished).doesNotExist();
    assertThat(foreign).exists();
  }
}
