package io.bloomery.internal.disk;

import static io.bloomery.internal.disk.DiskErrors.cannot;
import static java.util.Objects.requireNonNull;

import io.bloomery.error.StoreException;
import io.bloomery.options.ReadMode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;

/** Real files: on the machine's own file system, or on another that a path belongs to. */
public final class LocalDisk implements Disk {
  private static final String DIRECT_MODULE = "jdk.unsupported";

  private final FolderSync folders = new FolderSync(folder -> folder.force(true));
  private final ReadMode readMode;

  public LocalDisk() {
    this(ReadMode.POSITIONAL);
  }

  /** Reads every file in this mode, so that an open finds out at the manifest if it cannot. */
  public LocalDisk(ReadMode readMode) {
    if (readMode == ReadMode.MAPPED) {
      MappedReads.checkAvailable();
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
    this.readMode = readMode;
  }

  @Override
  public ReadableFile open(Path file) {
    FileSystemNeeds.checkReadable(file, readMode);
    return switch (readMode) {
      case POSITIONAL -> new PositionalFile(file, StandardOpenOption.READ);
      case DIRECT -> new DirectFile(file);
      case MAPPED -> ChronicleFile.open(file);
    };
  }

  @Override
  public WritableFile create(Path file) {
    return write(file, false);
  }

  /** Creates an empty file that only its owner may read, as a temporary file is. */
  public static void createPrivate(Path file) {
    try {
      Files.move(Files.createTempFile(requireNonNull(file.getParent()), null, null), file);
    } catch (IOException e) {
      throw cannot("write", file, e);
    }
  }

  @Override
  public WritableFile append(Path file) {
    return write(file, true);
  }

  private static WritableFile write(Path file, boolean append) {
    try {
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
      Files.createLink(link, existing);
      return true;
    } catch (IOException | UnsupportedOperationException e) {
      // Another device, or no links at all. Any other cause will also fail the copy that follows.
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
      Files.createDirectories(directory);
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
      }
      return ProcessLock.acquire(file, shared);
    } catch (IOException e) {
      throw cannot("lock", file, e);
    } catch (UnsupportedOperationException e) {
      throw FileSystemNeeds.lacks("file locks", file, e);
    }
  }
}
