package io.bloomery.internal.disk.local;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Creates files and folders that let in nobody whom their sources keep out.
 *
 * <p>A source is guarded by its own mode, by those of a store's files in it, and by each folder
 * above it that the copy is not in too. A copy gives other users only the rights that all of these
 * give to everyone, less the umask. A group's own rights are not passed on: the copy may get
 * another group, and under an access list those bits are not the group's at all.
 */
public final class Permissions {
  // The rights of one class of users, as in a digit of chmod's modes.
  private static final int ALL = 7;
  private static final int READ = 4;
  private static final int ENTER = 1;

  static final Permissions ANY = new Permissions(ALL);

  /** In octal. The copy's owner has read the sources, and keeps every right. */
  private final int folderMode;

  private Permissions(int rightsOfOthers) {
    this.folderMode = 0700 | (rightsOfOthers << 3) | rightsOfOthers;
  }

  /** Returns the permissions for {@code copy}, which takes contents from these files or stores. */
  public static Permissions of(List<Path> sources, Path copy) throws IOException {
    if (!hasModes(copy)) {
      return ANY;
    }
    int rights = ALL;
    for (Path source : sources) {
      // Nothing says who may read a pipe, or a store that has been moved.
      boolean isKnown =
          hasModes(source) && (Files.isRegularFile(source) || Files.isDirectory(source));
      rights &= isKnown ? rightsTo(source.toRealPath(), withoutLinks(copy.toAbsolutePath())) : 0;
    }
    return new Permissions(rights);
  }

  private static boolean hasModes(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static int rightsTo(Path source, Path copy) throws IOException {
    int rights = rightsOfEveryone(source);
    for (Path above = source.getParent();
        above != null && !copy.startsWith(above);
        above = above.getParent()) {
      rights &= rightsOfEveryone(above) == 0 ? 0 : ALL;
    }
    if (Files.isDirectory(source)) {
      try (DirectoryStream<Path> files =
          Files.newDirectoryStream(source, "{MANIFEST,*.sst,*.log}")) {
        for (Path file : files) {
          try {
            rights &= rightsOfEveryone(file);
          } catch (NoSuchFileException ignored) {
            // A flush or a merge has replaced it.
          }
        }
      }
    }
    return rights;
  }

  /**
   * Returns none unless everyone can get at the contents, by entering a folder or reading a file.
   */
  private static int rightsOfEveryone(Path path) throws IOException {
    int mode = modeOf(path);
    int rights = mode & (mode >> 3) & ALL;
    return (rights & (Files.isDirectory(path) ? ENTER : READ)) == 0 ? 0 : rights | ENTER;
  }

  /** Resolves the links in as much of an absolute path as exists. */
  public static Path withoutLinks(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException missing) {
      Path parent = path.getParent();
      return parent == null ? path : withoutLinks(parent).resolve(path.getFileName()).normalize();
    }
  }

  private boolean allowsAll() {
    return folderMode == ANY.folderMode;
  }

  /** Returns whether all who can get at an existing file or folder can get at the sources too. */
  boolean letsOnlyReadersAt(Path path) throws IOException {
    return (folderMode & ENTER) != 0 || (modeOf(path) & 0077) == 0;
  }

  /** Gets a file ready to be written: creates it, or takes rights from one that has too many. */
  public void prepareFile(Path file) throws IOException {
    try {
      if (!allowsAll()) {
        Files.createFile(file, PosixFilePermissions.asFileAttribute(setOf(folderMode & 0666)));
      }
    } catch (FileAlreadyExistsException e) {
      if (Files.isRegularFile(file) && !letsOnlyReadersAt(file)) {
        Files.setPosixFilePermissions(file, setOf(modeOf(file) & folderMode));
      }
    }
  }

  /** Creates a folder, and leaves one that exists as it is. */
  void createFolder(Path folder) throws IOException {
    if (allowsAll()) {
      Files.createDirectories(folder);
    } else {
      Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(setOf(folderMode)));
    }
  }

  private static int modeOf(Path path) throws IOException {
    return Files.getPosixFilePermissions(path).stream().mapToInt(Permissions::bitOf).sum();
  }

  private static Set<PosixFilePermission> setOf(int mode) {
    Set<PosixFilePermission> rights = EnumSet.allOf(PosixFilePermission.class);
    rights.removeIf(right -> (mode & bitOf(right)) == 0);
    return rights;
  }

  @SuppressWarnings("EnumOrdinal") // They are declared in the order of the bits.
  private static int bitOf(PosixFilePermission right) {
    return 0400 >> right.ordinal();
  }
}
