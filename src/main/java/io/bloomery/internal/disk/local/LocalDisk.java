package io.bloomery.internal.disk.local;

import static io.bloomery.internal.disk.DiskErrors.cannot;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.DiskErrors;
import io.bloomery.internal.disk.FileId;
import io.bloomery.internal.disk.FileSystemNeeds;
import io.bloomery.internal.disk.FreeSpace;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.disk.lock.ProcessLock;
import io.bloomery.options.ReadMode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;

/** Real files: on the machine's own file system, or on another that a path belongs to. */
public final class LocalDisk implements Disk {
  private static final String DIRECT_MODULE = "jdk.unsupported";
  private static final String MAPPED_FILE_CLASS = "net/openhft/chronicle/bytes/MappedFile.class";

  private final FolderSync folders = new FolderSync(folder -> folder.force(true));
  private final ReadMode readMode;
  private final Permissions permissions;

  public LocalDisk() {
    this(ReadMode.POSITIONAL);
  }

  /** Reads every file in this mode, so that an open finds out at the manifest if it cannot. */
  public LocalDisk(ReadMode readMode) {
    this(readMode, Permissions.ANY);
    if (readMode == ReadMode.MAPPED) {
      checkChronicle();
    } else if (readMode == ReadMode.DIRECT && FileSystemNeeds.IS_WINDOWS) {
      // The JDK opens a second handle there and never closes it, so no file could be replaced.
      throw new StoreException(
          "ReadMode.DIRECT does not work on Windows; use ReadMode.POSITIONAL or ReadMode.MAPPED");
    } else if (readMode == ReadMode.DIRECT
        && ModuleLayer.boot().findModule(DIRECT_MODULE).isEmpty()) {
      throw new StoreException(
          "ReadMode.DIRECT needs the module "
              + DIRECT_MODULE
              + ": add it with --add-modules, or use ReadMode.POSITIONAL");
    }
  }

  private LocalDisk(ReadMode readMode, Permissions permissions) {
    this.readMode = readMode;
    this.permissions = permissions;
  }

  /** Checks what mapped reads need, without loading any class of Chronicle's. */
  private static void checkChronicle() {
    ClassLoader loader = requireNonNull(LocalDisk.class.getClassLoader());
    if (loader.getResource(MAPPED_FILE_CLASS) == null) {
      throw new StoreException(
          "ReadMode.MAPPED needs Chronicle Bytes: add the dependency net.openhft:chronicle-bytes:2026.4, and exclude net.openhft:chronicle-analytics from it");
    }
    Module base = Object.class.getModule();
    Module chronicle =
        ModuleLayer.boot().findModule("chronicle.core").orElse(loader.getUnnamedModule());
    if (!base.isOpen("java.lang.reflect", chronicle)
        || !base.isExported("sun.nio.ch", chronicle)
        || !base.isExported("jdk.internal.ref", chronicle)) {
      String to = chronicle.isNamed() ? chronicle.getName() : "ALL-UNNAMED";
      throw new StoreException(
          "ReadMode.MAPPED needs these JVM flags: --add-opens java.base/java.lang.reflect="
              + to
              + " --add-exports java.base/sun.nio.ch="
              + to
              + " --add-exports java.base/jdk.internal.ref="
              + to);
    }
    // A named module does not see the class path until it asks to.
    LocalDisk.class.getModule().addReads(chronicle);
  }

  @Override
  public Disk forCopy(Path source, Path copy) {
    try {
      // The copy's file system may not allow the read mode of this disk.
      return new LocalDisk(ReadMode.POSITIONAL, Permissions.of(List.of(source), copy));
    } catch (IOException e) {
      throw cannot("read the permissions of", source, e);
    }
  }

  @Override
  public ReadableFile open(Path file) {
    FileSystemNeeds.checkReadable(file, readMode);
    return switch (readMode) {
      case POSITIONAL -> new PositionalFile(file);
      case DIRECT -> new DirectFile(file);
      case MAPPED -> ChronicleFile.open(file);
    };
  }

  @Override
  public WritableFile create(Path file) {
    return write(file, false);
  }

  /** It lies in {@code java.io.tmpdir}, which may not allow the read mode of this disk. */
  @Override
  public StoreFolder createTemporary(String prefix) {
    Path parent = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
    try {
      return new StoreFolder(new LocalDisk(), Files.createTempDirectory(parent, prefix));
    } catch (IOException e) {
      throw cannot("write in", parent, e);
    }
  }

  @Override
  public WritableFile append(Path file) {
    return write(file, true);
  }

  private WritableFile write(Path file, boolean append) {
    try {
      permissions.prepareFile(file);
      return FileSystemNeeds.isDefault(file)
          ? new StreamFile(file, append)
          : new ChannelFile(file, append);
    } catch (IOException e) {
      throw DiskErrors.cannotOrBusy("write", file, e);
    } catch (UnsupportedOperationException e) {
      throw FileSystemNeeds.lacks("file channels", file, e);
    }
  }

  @Override
  public void rename(Path from, Path to) {
    try {
      Files.move(from, to, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw DiskErrors.cannotOrBusy("rename", from, e);
    }
  }

  @Override
  public boolean link(Path existing, Path link) {
    if (!existing.getFileSystem().equals(link.getFileSystem())) {
      return false;
    }
    try {
      // A link has the mode of its file, so a folder that is too open must get a copy.
      if (!permissions.letsOnlyReadersAt(requireNonNull(link.getParent()))
          && !permissions.letsOnlyReadersAt(existing)) {
        return false;
      }
      Files.createLink(link, existing);
      return true;
    } catch (IOException | UnsupportedOperationException e) {
      // Another device, or no links at all. Any other cause will also fail the copy that follows.
      return false;
    }
  }

  @Override
  public boolean hasOtherNames(Path file) {
    try {
      return isUnix(file) && (int) Files.getAttribute(file, "unix:nlink") > 1;
    } catch (IOException e) {
      throw cannot("read", file, e);
    }
  }

  @Override
  public boolean isOwnedLike(Path path, Path other) {
    try {
      return Files.getOwner(path, NOFOLLOW_LINKS).equals(Files.getOwner(other, NOFOLLOW_LINKS));
    } catch (IOException | UnsupportedOperationException unknown) {
      return false;
    }
  }

  @Override
  public void delete(Path path) {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw DiskErrors.cannotOrBusy("delete", path, e);
    }
  }

  @Override
  public void createDirectory(Path directory) {
    FileSystemNeeds.checkReadable(directory, readMode);
    try {
      FileSystemNeeds.checkWritable(directory);
      permissions.createFolder(directory);
    } catch (IOException e) {
      throw cannot("create the folder", directory, e);
    }
  }

  @Override
  public boolean syncDirectory(Path directory) {
    try {
      return folders.sync(directory);
    } catch (IOException e) {
      throw cannot("sync the folder", directory, e);
    }
  }

  @Override
  public long freeBytes(Path directory) {
    return FreeSpace.in(directory);
  }

  @Override
  public Object volumeOf(Path directory) {
    try {
      return List.of(
          directory.getFileSystem(),
          isUnix(directory)
              ? Files.getAttribute(directory, "unix:dev")
              : requireNonNull(directory.toRealPath().getRoot()));
    } catch (IOException e) {
      throw cannot("read", directory, e);
    }
  }

  private static boolean isUnix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  @Override
  public boolean exists(Path path) {
    return Files.exists(path);
  }

  @Override
  public boolean isDirectory(Path path) {
    return Files.isDirectory(path);
  }

  @Override
  public List<String> list(Path directory) {
    try (Stream<Path> paths = Files.list(directory)) {
      return paths.map(path -> path.getFileName().toString()).sorted().toList();
    } catch (IOException e) {
      throw cannot("list", directory, e);
    } catch (UncheckedIOException e) {
      throw cannot("list", directory, requireNonNull(e.getCause()));
    }
  }

  @Override
  public Lock lock(Path file, boolean shared) {
    FileSystemNeeds.checkReadable(file, readMode);
    try {
      if (!shared) {
        FileSystemNeeds.checkWritable(file);
        permissions.prepareFile(file);
      }
      return ProcessLock.acquire(file, shared, FileId::of);
    } catch (IOException e) {
      throw cannot("lock", file, e);
    } catch (UnsupportedOperationException e) {
      throw FileSystemNeeds.lacks("file locks", file, e);
    }
  }
}
