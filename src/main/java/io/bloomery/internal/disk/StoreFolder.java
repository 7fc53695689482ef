package io.bloomery.internal.disk;

import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Diagnostics;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A store's folder on a disk, and the names of the files in it. Tables and logs are numbered from
 * one counter, and a number is never used twice.
 *
 * @param path an absolute path
 */
public record StoreFolder(Disk disk, Path path) {
  public static final String MANIFEST = "MANIFEST";
  public static final String NEXT_MANIFEST = "MANIFEST.next";
  public static final String NEXT_TABLE = "TABLE.next";
  public static final String LOCK = "LOCK";
  public static final String TABLE_SUFFIX = ".sst";
  public static final String LOG_SUFFIX = ".log";

  /** Follows the name of a log that a recovery has kept, because it left intact writes out. */
  public static final String TORN_SUFFIX = ".torn";

  private static final Pattern NUMBERED = Pattern.compile("([0-9]{6,18})\\.(?:sst|log)");
  private static final int MIN_DIGITS = 6;
  private static final int COPY_BYTES = 1 << 20;

  public Path manifest() {
    return path.resolve(MANIFEST);
  }

  public Path nextManifest() {
    return path.resolve(NEXT_MANIFEST);
  }

  /** Returns where a backup keeps a table until it is whole and checked. */
  public Path nextTable() {
    return path.resolve(NEXT_TABLE);
  }

  public Path lock() {
    return path.resolve(LOCK);
  }

  public Path table(long number) {
    return path.resolve(digits(number) + TABLE_SUFFIX);
  }

  public Path log(long number) {
    return path.resolve(digits(number) + LOG_SUFFIX);
  }

  public Path tornLog(long number) {
    return path.resolve(digits(number) + LOG_SUFFIX + TORN_SUFFIX);
  }

  private static String digits(long number) {
    String digits = Long.toString(number);
    return "0".repeat(Math.max(0, MIN_DIGITS - digits.length())) + digits;
  }

  /** Returns the number in the name of a table or a log, or -1 for any other name. */
  public static long numberOf(String name) {
    Matcher matcher = NUMBERED.matcher(name);
    return matcher.matches() ? Long.parseLong(matcher.group(1)) : -1;
  }

  /** Returns whether no file has this number, so that a new one overwrites nothing. */
  public boolean isUnused(long number) {
    return !disk.exists(table(number)) && !disk.exists(log(number));
  }

  public List<String> list() {
    return disk.list(path);
  }

  /** Creates the folder and its missing parents, each durably. */
  public void create() {
    Path parent = path.getParent();
    if (parent != null && !disk.exists(path)) {
      new StoreFolder(disk, parent).create();
      disk.createDirectory(path);
      disk.syncDirectory(parent);
    }
  }

  /** Copies a file that no longer changes, or gives it a second name where the disk allows. */
  public void linkOrCopy(Path from, Path to) {
    if (!from.getFileSystem().equals(to.getFileSystem()) || !disk.link(from, to)) {
      copy(from, to, bytes -> {});
    }
  }

  /** Copies and syncs a file that no longer changes, and reports the size of each piece. */
  public void copy(Path from, Path to, IntConsumer copied) {
    try (ReadableFile in = disk.open(from);
        WritableFile out = disk.create(to)) {
      for (long offset = 0; offset < in.size(); offset += COPY_BYTES) {
        byte[] part = in.read(offset, (int) Math.min(COPY_BYTES, in.size() - offset));
        out.append(part, part.length);
        copied.accept(part.length);
      }
      out.sync();
    }
  }

  /** Renames a file or a folder, and waits if another program has it open for a moment. */
  public void rename(Path from, Path to) {
    BusyFileRetry.PATIENT.run(() -> disk.rename(from, to));
  }

  /** Deletes a file, and waits if another program has it open for a moment. */
  public void delete(Path file) {
    BusyFileRetry.PATIENT.run(() -> disk.delete(file));
  }

  /**
   * Makes a rename in {@code directory} durable, which has put this folder's manifest in place.
   * Windows cannot sync a folder. But NTFS keeps all changes of names in one journal, in order, and
   * a sync of the file writes that journal out. PostgreSQL relies on the same.
   */
  public void syncRename(Path directory) {
    if (!disk.syncDirectory(directory)) {
      try {
        BusyFileRetry.PATIENT.run(this::syncManifest);
      } catch (FileBusyException e) {
        // That type says that nothing has changed, and the rename has.
        throw new StoreException(String.valueOf(e.getMessage()), e);
      }
    }
  }

  private void syncManifest() {
    try (WritableFile file = disk.append(manifest())) {
      file.sync();
    }
  }

  /**
   * Deletes a file that nothing refers to. If that fails, an open store tries again each second,
   * and so does the next open. So it hardly waits: on Windows, a reader that has mapped the file
   * holds it until its close.
   */
  public void discard(Path file) {
    try {
      BusyFileRetry.BRIEF.run(() -> disk.delete(file));
    } catch (StoreException | IllegalStateException e) {
      Diagnostics.debug("could not delete a file that is no longer needed", e);
    } catch (OutOfMemoryError ignored) {
      // The caller may have further files to close, and that matters more.
    }
  }
}
