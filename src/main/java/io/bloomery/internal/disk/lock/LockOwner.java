package io.bloomery.internal.disk.lock;

import io.bloomery.internal.disk.FileId;
import io.bloomery.internal.disk.ProcFiles;
import io.bloomery.internal.disk.StoreFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The line that a writer leaves in the lock file: which process it is, and which folder it locked.
 *
 * <p>The line binds others only while all of it can be seen to be true. So the line of a killed
 * writer, or one in a copy of the folder, needs no clean-up.
 */
final class LockOwner {
  private static final Pattern LINE =
      Pattern.compile(
          "process (?<pid>[0-9]{1,18}) started (?<start>\\S+)(?: in (?<namespace>\\S+) after [0-9]+ closes)? holds (?<folder>.+)\n");

  private static final String BOOT_ID = "sys/kernel/random/boot_id";

  // Fields of /proc/PID/stat, counted from the one after the program's name.
  private static final int STATE = 0;
  private static final int START_TICKS = 19;

  private LockOwner() {}

  /**
   * Returns the line that names this process as the owner of {@code folder}. The count of its
   * closes sets the lines of its open stores apart from any that a backup has of a closed one.
   */
  static String line(FileId folder, long closes) throws IOException {
    long pid = ownPid();
    return "process "
        + pid
        + " started "
        + startOf(pid).orElse("unknown")
        + " in "
        + namespace()
        + " after "
        + closes
        + " closes holds "
        + folder.key()
        + "\n";
  }

  /** Returns the process that {@code line} names, if it is another one and still the owner. */
  static Optional<Long> stillHolding(String line, FileId folder, Path lockFile) throws IOException {
    Matcher fields = fieldsOf(line, folder);
    if (fields == null) {
      return Optional.empty();
    }
    long pid = Long.parseLong(fields.group("pid"));
    boolean holds =
        pid != ownPid()
            && startOf(pid).equals(Optional.of(fields.group("start")))
            && mayHaveOpen(pid, lockFile);
    return holds ? Optional.of(pid) : Optional.empty();
  }

  /**
   * Returns the process that {@code line} names, if it could be running where this one cannot look:
   * in another container, or behind a {@code /proc} that hides other users.
   */
  static Optional<String> outOfSight(String line, FileId folder) throws IOException {
    Matcher fields = fieldsOf(line, folder);
    if (fields == null) {
      return Optional.empty();
    }
    boolean isOutOfSight =
        ProcFiles.read(BOOT_ID)
                .filter(boot -> fields.group("start").startsWith(boot.strip()))
                .isPresent()
            && (!namespace().equals(fields.group("namespace"))
                || ProcFiles.read("1/stat").isEmpty());
    return isOutOfSight ? Optional.of(line.substring(0, fields.start("folder"))) : Optional.empty();
  }

  /** Returns null unless {@code line} is an owner's, and was written in this very folder. */
  private static @Nullable Matcher fieldsOf(String line, FileId folder) {
    Matcher fields = LINE.matcher(line);
    return fields.matches() && fields.group("folder").equals(folder.key().toString())
        ? fields
        : null;
  }

  /** Names the set of processes that share this one's numbering. */
  private static String namespace() throws IOException {
    Path link = Path.of("/proc/self/ns/pid");
    return Files.isSymbolicLink(link) ? Files.readSymbolicLink(link).toString() : "host";
  }

  /** A container may see another numbering under /proc than its own, and readers look there. */
  private static long ownPid() throws IOException {
    Optional<String> stat = ProcFiles.read("self/stat");
    return stat.isPresent()
        ? Long.parseLong(stat.get().substring(0, stat.get().indexOf(' ')))
        : ProcessHandle.current().pid();
  }

  /**
   * Returns what tells a running process from all others that had its number, or nothing if it has
   * ended. On Linux that is the boot and the ticks since then: the JDK's start time would move with
   * the clock, and the JDK calls a process alive until its parent has collected it.
   */
  private static Optional<String> startOf(long pid) throws IOException {
    Optional<String> boot = ProcFiles.read(BOOT_ID);
    if (boot.isEmpty()) {
      return ProcessHandle.of(pid)
          .map(ProcessHandle::info)
          .filter(info -> info.command().isPresent())
          .flatMap(ProcessHandle.Info::startInstant)
          .map(start -> Long.toString(start.toEpochMilli()));
    }
    Optional<String> stat = ProcFiles.read(pid + "/stat");
    if (stat.isEmpty()) {
      return Optional.empty();
    }
    // The program's name is in brackets, and may itself hold spaces and brackets.
    String[] fields = stat.get().substring(stat.get().lastIndexOf(')') + 2).split(" ", -1);
    boolean isZombie = fields[STATE].equals("Z") || fields[STATE].equals("X");
    return isZombie
        ? Optional.empty()
        : Optional.of(boot.get().strip() + "+" + fields[START_TICKS]);
  }

  /**
   * A backup that is restored in place brings back the line of a process that may have closed the
   * store and still be running. Linux shows a process's open files, though only to its own user.
   */
  private static boolean mayHaveOpen(long pid, Path lockFile) throws IOException {
    File[] descriptors = new File("/proc/" + pid + "/fd").listFiles();
    if (descriptors == null) {
      return true;
    }
    FileId lock = FileId.of(lockFile);
    for (File descriptor : descriptors) {
      Path link = descriptor.toPath();
      try {
        if (Files.readSymbolicLink(link).endsWith(StoreFolder.LOCK) && lock.isAt(link)) {
          return true;
        }
      } catch (IOException e) {
        if (Files.isSymbolicLink(link)) {
          return true; // It is still open, and we may not see what it is.
        }
      }
    }
    return false;
  }
}
