package io.bloomery.internal.disk;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Creates files and folders that let in nobody whom their sources keep out.
 *
 * <p>A source is guarded by its own mode, by those of a store's files in it, and by each folder
 * above it that the copy is not in too. A copy gets what all of these allow, less the umask. Modes
 * are in octal, as for {@code chmod}. The copy's owner has read the sources, and keeps every right.
 */
public final class Permissions {
  static final Permissions ANY = new Permissions(Set.of());

  private static final int OWNER = 0700;
  private static final int ALL = 0777;
  private static final int READ = 0444;
  private static final int ENTER = 0111;

  /**
   * What one file or folder allows, with the right to enter standing for the right to get at it.
   */
  private record Guard(GroupPrincipal group, int mode) {
    /**
     * The members of another group may or may not be in this one, so they get the lesser rights.
     */
    int modeIn(@Nullable GroupPrincipal other) {
      int common = mode & (mode >> 3) & 07;
      int allowed = group.equals(other) ? mode : (common << 3) | common;
      return allowed & allRightsOfThoseWhoMayEnter(allowed);
    }
  }

  private final Set<Guard> guards;

  private Permissions(Set<Guard> guards) {
    this.guards = guards;
  }

  /** Returns the permissions for {@code copy}, which takes contents from these files or stores. */
  public static Permissions of(List<Path> sources, Path copy) throws IOException {
    Set<Guard> guards = new HashSet<>();
    for (Path source : sources) {
      if (hasModes(source)
          && hasModes(copy)
          && (Files.isRegularFile(source) || Files.isDirectory(source))) {
        addGuards(source.toRealPath(), withoutLinks(copy.toAbsolutePath()), guards);
      }
    }
    return new Permissions(guards);
  }

  private static boolean hasModes(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static void addGuards(Path source, Path copy, Set<Guard> guards) throws IOException {
    guards.add(guardOf(source));
    for (Path above = source.getParent();
        above != null && !copy.startsWith(above);
        above = above.getParent()) {
      Guard passage = guardOf(above);
      guards.add(new Guard(passage.group, allRightsOfThoseWhoMayEnter(passage.mode)));
    }
    if (Files.isDirectory(source)) {
      try (DirectoryStream<Path> files =
          Files.newDirectoryStream(source, "{MANIFEST,*.sst,*.log}")) {
        for (Path file : files) {
          try {
            guards.add(guardOf(file));
          } catch (NoSuchFileException ignored) {
            // A flush or a merge has replaced it.
          }
        }
      }
    }
  }

  private static Guard guardOf(Path path) throws IOException {
    PosixFileAttributes attributes = Files.readAttributes(path, PosixFileAttributes.class);
    int mode = modeOf(attributes);
    return new Guard(
        attributes.group(), attributes.isDirectory() ? mode : mode | ((mode & READ) >> 2));
  }

  /** Each class of users has three bits, of which the lowest is the right to enter. */
  private static int allRightsOfThoseWhoMayEnter(int mode) {
    return (mode & ENTER) * 07;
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

  /** Returns the mode that a folder of this group may have. Null stands for any group. */
  private int allowedIn(@Nullable GroupPrincipal group) {
    return OWNER
        | guards.stream().mapToInt(guard -> guard.modeIn(group)).reduce(ALL, (a, b) -> a & b);
  }

  /** Returns whether an existing file or folder is no more open than the sources. */
  boolean allow(Path path) throws IOException {
    if (guards.isEmpty()) {
      return true;
    }
    PosixFileAttributes attributes = Files.readAttributes(path, PosixFileAttributes.class);
    return (modeOf(attributes) & ~allowedIn(attributes.group())) == 0;
  }

  /** Gets a file ready to be written: creates it, or takes rights from one that has too many. */
  public void prepareFile(Path file) throws IOException {
    if (!guards.isEmpty() && !create(file, false) && Files.isRegularFile(file) && !allow(file)) {
      PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class);
      Files.setPosixFilePermissions(
          file, setOf(modeOf(attributes) & allowedIn(attributes.group())));
    }
  }

  /** Creates a folder whose parent exists, and leaves one that exists as it is. */
  void createFolder(Path folder) throws IOException {
    if (guards.isEmpty() || !create(folder, true)) {
      Files.createDirectories(folder);
    }
  }

  /**
   * Returns false if the path exists. The system chooses the group, so the first try is made for
   * any, and made again if the one that it got may have more.
   */
  private boolean create(Path path, boolean isFolder) throws IOException {
    try {
      int cautious = allowedIn(null);
      create(path, isFolder, cautious);
      int allowed = allowedIn(Files.readAttributes(path, PosixFileAttributes.class).group());
      if (allowed != cautious) {
        Files.delete(path);
        create(path, isFolder, allowed);
      }
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  private static void create(Path path, boolean isFolder, int mode) throws IOException {
    FileAttribute<?> attribute =
        PosixFilePermissions.asFileAttribute(setOf(isFolder ? mode : mode & ~ENTER));
    if (isFolder) {
      Files.createDirectory(path, attribute);
    } else {
      Files.createFile(path, attribute);
    }
  }

  private static int modeOf(PosixFileAttributes attributes) {
    return attributes.permissions().stream().mapToInt(Permissions::bitOf).sum();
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
