package io.bloomery.api;

import static io.bloomery.rig.Fixtures.contentsOf;
import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.WriteBatch;
import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.error.StoreLockedException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.UnsyncedDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointAndReadOnlyTest {
  private static final Options READ_ONLY = manual().readOnly(true).build();

  @TempDir Path root;
  private Path folder;

  @BeforeEach
  void writeOneTableAndALog() {
    folder = root.resolve("store");
    try (Store store = Store.open(folder)) {
      fill(store, 0, 100, 1);
      store.flush();
      fill(store, 100, 200, 1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCheckpointLinksTablesWhereItCanAndIsIndependent(boolean links) throws IOException {
    Disk disk =
        new UnsyncedDisk() {
          @Override
          public boolean link(Path existing, Path link) {
            return links && super.link(existing, link);
          }
        };
    Path copy = root.resolve("backups/first");
    try (Store store =
        StoreBridge.open(folder, manual().build(), new Environment(disk, new ManualTicker()))) {
      store.checkpoint(copy);
      assertThat(Files.isSameFile(files(folder, ".sst").get(0), files(copy, ".sst").get(0)))
          .isEqualTo(links);
      store.delete(key(0));
      store.compact();

      try (Store other = Store.open(copy)) {
        assertThat(keysOf(other, KeyRange.all())).hasSize(200);
        other.delete(key(1));
        other.compact();
      }
      assertThat(store.get(key(1))).isEqualTo(noise(1, 100));
    }
    assertThat(files(root.resolve("backups"), "")).containsExactly(copy);
  }

  @Test
  void aCheckpointHoldsWholeBatchesWhileWritesGoOn() throws Exception {
    AtomicBoolean done = new AtomicBoolean();
    Options tiny = Options.builder().memtableBytes(20_000).build();
    try (Store store =
        StoreBridge.open(folder, tiny, new Environment(new UnsyncedDisk(), new ManualTicker()))) {
      store.write(round(0));
      Fixtures.onThreads(
          2,
          thread -> {
            for (int round = 1; thread == 1 && !done.get(); round++) {
              store.write(round(round));
            }
            try {
              for (int i = 0; thread == 0 && i < 20; i++) {
                store.checkpoint(root.resolve("copy" + i));
              }
            } finally {
              done.set(true);
            }
          });
    }
    for (int i = 0; i < 20; i++) {
      try (Store copy = Store.open(root.resolve("copy" + i), READ_ONLY)) {
        List<byte[]> values = copy.getAll(IntStream.range(0, 50).mapToObj(Fixtures::key).toList());
        assertThat(values).doesNotContainNull().containsOnly(values.get(0));
      }
    }
  }

  private static WriteBatch round(int round) {
    WriteBatch batch = new WriteBatch();
    IntStream.range(0, 50).forEach(i -> batch.put(key(i), noise(round, 20)));
    return batch;
  }

  @Test
  void aCheckpointOntoAnOccupiedPathChangesNothing() throws IOException {
    Path occupied = Files.createDirectory(root.resolve("occupied"));
    Path file = Files.writeString(occupied.resolve("mine"), "text");
    try (Store store = Store.open(folder, READ_ONLY)) {
      for (Path target : List.of(occupied, file, folder, folder.resolve("inner"))) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> store.checkpoint(target))
            .withMessageContaining(target.toString());
      }
      assertThat(file).hasContent("text");
      assertThat(files(root, "")).containsExactly(occupied, folder);

      Files.delete(file);
      store.checkpoint(occupied);
      assertThat(occupied.resolve("MANIFEST")).exists();
    }
  }

  @Test
  void aCheckpointWarnsOfTheDamageThatItPassesOn() throws IOException {
    Path table = files(folder, ".sst").get(0);
    Fixtures.flipBit(table, 500);
    List<String> messages = new ArrayList<>();
    Logger logger = Logger.getLogger("io.bloomery");
    logger.setFilter(record -> !messages.add(record.getLevel() + " " + record.getMessage()));
    try (Store store = Store.open(folder, READ_ONLY)) {
      assertThatThrownBy(() -> store.get(key(1))).isInstanceOf(CorruptionException.class);
      messages.clear();
      store.checkpoint(root.resolve("copy"));
    } finally {
      logger.setFilter(null);
    }
    assertThat(messages).singleElement().asString().contains("WARNING", table.toString());
  }

  @Test
  void aReadOnlyOpenReplaysTheLogAndWritesNothing() throws IOException {
    Files.delete(folder.resolve("LOCK"));
    Files.write(files(folder, ".log").get(0), noise(1, 30), StandardOpenOption.APPEND);
    Map<String, String> before = contentsOf(folder);
    var modified = Files.getLastModifiedTime(folder);

    try (Store store =
        Store.open(folder, manual().readOnly(true).filter(FilterPolicy.none()).build())) {
      assertThat(keysOf(store, KeyRange.all())).hasSize(200);
    }

    assertThat(contentsOf(folder)).isEqualTo(before);
    assertThat(Files.getLastModifiedTime(folder)).isEqualTo(modified);
  }

  @Test
  void aReadOnlyOpenNeverCreatesAStore() {
    Path missing = root.resolve("missing");
    assertThatThrownBy(() -> Store.open(missing, READ_ONLY))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("no store");
    assertThat(missing).doesNotExist();
  }

  @Test
  void readersAndAWriterOfOneProcessIgnoreEachOther() {
    try (Store first = Store.open(folder, READ_ONLY);
        Store writer = Store.open(folder)) {
      writer.delete(key(0));
      try (Store second = Store.open(folder, READ_ONLY)) {
        assertThat(second.stats().diskBytes()).isEqualTo(writer.stats().diskBytes());
        writer.deleteRange(KeyRange.all());
        writer.compact();
        assertThat(keysOf(first, KeyRange.all())).hasSize(200);
        assertThat(keysOf(second, KeyRange.all())).hasSize(199);
      }
      assertThatThrownBy(() -> Store.open(folder)).isInstanceOf(StoreLockedException.class);
    }
  }
}
