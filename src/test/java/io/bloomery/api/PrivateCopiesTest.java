package io.bloomery.api;

import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bloomery.Store;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.RealFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A checkpoint or a repair lets in nobody whom the store keeps out. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "about POSIX modes")
class PrivateCopiesTest {
  @TempDir Path root;
  private Path source;

  @BeforeEach
  void createAStoreWithATableAndALog() throws IOException {
    source = root.resolve("home/store");
    try (Store store = Store.open(source)) {
      Fixtures.fill(store, 0, 10, 1);
      store.flush();
      Fixtures.fill(store, 10, 20, 1);
    }
    assumeTrue(modeOf(source).equals("rwxr-xr-x"), "needs the usual umask");
  }

  private static String modeOf(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  private static Path chmod(Path path, String mode) throws IOException {
    return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
  }

  private List<Path> copyBothWays() {
    try (Store store = Store.open(source, Fixtures.manual().readOnly(true).build())) {
      store.checkpoint(root.resolve("checkpoint"));
    }
    Store.repair(source, root.resolve("repaired"));
    return List.of(root.resolve("checkpoint"), root.resolve("repaired"));
  }

  private boolean isLinked(Path file) throws IOException {
    Path original = source.resolve(file.getFileName());
    return Files.exists(original) && Files.isSameFile(original, file);
  }

  private void assertCopiesHave(String folderMode, String fileMode, int links) throws IOException {
    int linked = 0;
    for (Path copy : copyBothWays()) {
      assertThat(modeOf(copy)).isEqualTo(folderMode);
      for (Path file : files(copy, "")) {
        if (isLinked(file)) {
          linked++;
        } else {
          assertThat(modeOf(file)).as("%s", file).isEqualTo(fileMode);
        }
      }
      try (Store store = Store.open(copy)) {
        assertThat(store.getAll(List.of(key(0), key(19)))).doesNotContainNull();
      }
    }
    assertThat(linked).isEqualTo(links);
  }

  @ParameterizedTest
  @CsvSource({
    "home/store, rwxr-xr-x, rwxr-xr-x, rw-r--r--",
    "home/store, rwx------, rwx------, rw-------",
    "home/store, rwxr-x---, rwx------, rw-------",
    "home/store, rwx---r-x, rwx------, rw-------",
    "home/store, rwxrwxr-x, rwxr-xr-x, rw-r--r--",
    "home/store, rwxr--r--, rwx------, rw-------",
    "home, rwx------, rwx------, rw-------",
    "home, rwx--x--x, rwxr-xr-x, rw-r--r--",
    "home/store/MANIFEST, rw-------, rwx------, rw-------",
    "home/store/MANIFEST, r--r--r--, rwxr-xr-x, rw-r--r--"
  })
  void whateverGuardsTheStoreGuardsItsCopies(
      String path, String mode, String folderMode, String fileMode) throws IOException {
    chmod(root.resolve(path), mode);
    assertCopiesHave(folderMode, fileMode, 1);
  }

  @Test
  void aPreparedFolderThatIsMoreOpenKeepsItsModeAndGetsPrivateFilesWithNoLinks()
      throws IOException {
    chmod(source, "rwx------");
    Files.createDirectory(root.resolve("checkpoint"));
    Files.createDirectory(root.resolve("repaired"));
    assertCopiesHave("rwxr-xr-x", "rw-------", 0);
  }

  @Test
  void theCopyOfAStoreThatHasBeenMovedIsPrivate() throws IOException {
    Store store = Store.open(root.resolve("moving"));
    store.put(key(0), key(0));
    Files.move(root.resolve("moving"), root.resolve("moved"));
    store.checkpoint(root.resolve("rescued"));
    RealFiles.closeFailed(store);
    assertThat(modeOf(root.resolve("rescued"))).isEqualTo("rwx------");
  }

  @Test
  void aCopyMadeWithHardLinksAndItsOriginalShareNoLaterWrite() throws IOException {
    Path copy = Files.createDirectory(root.resolve("linked"));
    for (Path file : files(source, "")) {
      Files.createLink(copy.resolve(file.getFileName()), file);
    }
    try (Store store = Store.open(copy)) {
      store.put(key(20), key(20));
      store.delete(key(19));
    }
    try (Store store = Store.open(source)) {
      assertThat(store.contains(key(20))).isFalse();
      assertThat(store.contains(key(19))).isTrue();
    }
  }
}
