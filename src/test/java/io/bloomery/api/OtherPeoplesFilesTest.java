package io.bloomery.api;

import static io.bloomery.rig.Fixtures.contentsOf;
import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.error.StoreNotFoundException;
import io.bloomery.rig.RealFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is in a folder and is not the store's stays as it is, and is not mistaken for a store. */
class OtherPeoplesFilesTest {
  private static final List<String> NAMES =
      List.of(
          "20261226.log",
          "000002.log",
          "000005.log",
          "000003.sst",
          "0000001.log",
          "999999999999999999.sst");

  @TempDir Path root;

  @Test
  void filesNamedLikeTheStoresSurviveItsRecovery() throws IOException {
    Store.open(root).close();
    for (String name : NAMES) {
      Files.writeString(root.resolve(name), "a line that somebody else wrote\n");
    }
    Path empty = Files.createFile(root.resolve("20261227.log"));
    Files.write(root.resolve("000001.log"), new byte[7]);

    try (Store store = Store.open(root)) {
      store.put(key(1), key(2));
    }
    try (Store store = Store.open(root)) {
      assertThat(store.get(key(1))).isEqualTo(key(2));
    }
    assertThat(NAMES).allSatisfy(name -> assertThat(root.resolve(name)).content().contains("else"));
    assertThat(empty).exists();
    assertThat(Store.verify(root).problems()).isEmpty();
  }

  @Test
  void whatACrashLeavesIsRemoved() throws IOException {
    byte[] table;
    Path replaced;
    byte[] log;
    try (Store store = Store.open(root, manual().build())) {
      fill(store, 0, 200, 1);
      log = Files.readAllBytes(root.resolve("000001.log"));
      store.flush();
      replaced = files(root, ".sst").get(0);
      table = Files.readAllBytes(replaced);
      fill(store, 0, 10, 1);
      store.compact();
    }
    List<Path> needed = files(root, "");
    assertThat(needed).doesNotContain(replaced);
    Files.write(replaced, table);
    Files.write(root.resolve("000001.log"), log);
    Files.write(root.resolve("000020.log"), new byte[0]);
    Files.write(root.resolve("000021.sst"), Arrays.copyOf(table, 5000));
    Files.write(root.resolve("000022.sst"), Arrays.copyOf(table, 100));
    Files.write(root.resolve("000023.sst"), new byte[5000]);

    Store.open(root, manual().build()).close();

    assertThat(files(root, "")).isEqualTo(needed);
  }

  @Test
  void aFolderOfLogsThatNoStoreWroteIsNotADamagedStore() throws IOException {
    for (String name : NAMES) {
      Files.writeString(root.resolve(name), "a line that somebody else wrote\n");
    }
    assertNoStore(root, "not a Bloomery store", true);
  }

  @Test
  void anotherProductsFolderIsNamed() throws IOException {
    for (String name : List.of("CURRENT", "MANIFEST-000005", "000007.sst")) {
      Files.write(root.resolve(name), noise(1, 500));
    }
    Files.createFile(root.resolve("LOCK"));
    Files.createFile(root.resolve("000004.log"));
    assertNoStore(root, "RocksDB or LevelDB", true);
  }

  @Test
  void aMissingOrEmptyFolderGetsNoStoreUnlessThatIsAllowed() throws IOException {
    assertNoStore(root.resolve("missing/too"), "does not exist", false);
    assertNoStore(root, "is empty", false);
    assertNoStore(Files.createFile(root.resolve("file")), "not a folder", true);
  }

  private void assertNoStore(Path folder, String reason, boolean evenToCreate) throws IOException {
    List<Runnable> calls = new ArrayList<>();
    calls.add(() -> Store.open(folder, manual().createIfMissing(evenToCreate).build()));
    calls.add(() -> Store.open(folder, manual().readOnly(true).build()));
    calls.add(() -> Store.verify(folder));
    calls.add(() -> Store.repair(folder, root.resolve("copy")));
    Map<String, String> before = contentsOf(root);
    for (Runnable call : calls) {
      assertThatThrownBy(call::run)
          .isInstanceOf(StoreNotFoundException.class)
          .hasMessageContaining(reason);
    }
    assertThat(contentsOf(root)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPreparedFolderIsFilledWhereItIs(boolean repair) throws IOException {
    Path folder = root.resolve("store");
    try (Store store = Store.open(folder)) {
      fill(store, 0, 10, 1);
    }
    Consumer<Path> copy =
        target -> {
          try (Store store = Store.open(folder, manual().readOnly(true).build())) {
            if (repair) {
              Store.repair(folder, target);
            } else {
              store.checkpoint(target);
            }
          }
        };
    Path mount = Files.createDirectories(root.resolve("mount/lost+found")).getParent();
    Object identity = Files.readAttributes(mount, BasicFileAttributes.class).fileKey();
    Path link = RealFiles.link(root.resolve("link"), mount);

    copy.accept(link);

    assertThat(link).isSymbolicLink();
    assertThat(Files.readAttributes(mount, BasicFileAttributes.class).fileKey())
        .isEqualTo(identity);
    assertThat(mount.resolve("lost+found")).isDirectory();
    assertThat(mount.resolve("UNFINISHED")).doesNotExist();
    assertThat(Store.verify(mount).entries()).isEqualTo(10);

    Path alias = RealFiles.link(root.resolve("alias"), folder);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> copy.accept(alias.resolve("inner")))
        .withMessageContaining("inside the store");
    Path broken = RealFiles.link(root.resolve("broken"), root.resolve("unmounted"));
    assertThatIllegalArgumentException().isThrownBy(() -> copy.accept(broken));
    assertThat(broken).isSymbolicLink();
  }
}
