package io.bloomery.internal.disk.local;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.disk.FileSystemNeeds;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Syncs the folders that can be synced, and goes on without the others.
 *
 * <p>Some mounts have no sync for folders, and Java reports that with the same type as a failing
 * device. They differ in what they do: such a mount never succeeds. So a failure is real if a
 * folder on that device was synced before, or can be synced right after. A device that fails from
 * the start and every time is caught by the syncs of its files, which are never excused.
 */
final class FolderSync {

  /** The system call, apart from the rule that judges its failures. */
  interface Force {
    void force(AsynchronousFileChannel folder) throws IOException;
  }

  private final Force force;
  private final Set<Object> devicesThatSync = ConcurrentHashMap.newKeySet();
  private final Set<Object> devicesWarnedOf = ConcurrentHashMap.newKeySet();

  FolderSync(Force force) {
    this.force = force;
  }

  /** Returns false if the folder is of a kind that cannot be synced. */
  boolean sync(Path folder) throws IOException {
    if (FileSystemNeeds.IS_WINDOWS || !FileSystemNeeds.isDefault(folder)) {
      return false; // Java cannot open a folder there.
    }
    Object device = Files.getAttribute(folder, "unix:dev");
    // Unlike a FileChannel, this kind of channel is not closed by an interrupt.
    try (var channel = AsynchronousFileChannel.open(folder, StandardOpenOption.READ)) {
      try {
        force.force(channel);
        devicesThatSync.add(device);
        return true;
      } catch (IOException e) {
        if (devicesThatSync.contains(device) || succeeds(channel)) {
          devicesThatSync.add(device);
          throw e;
        }
        warnOnce(device, folder, "its file system does not sync folders");
      }
    } catch (AccessDeniedException e) {
      warnOnce(device, folder, "this user may not read it");
    }
    return false;
  }

  private boolean succeeds(AsynchronousFileChannel channel) {
    try {
      force.force(channel);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private void warnOnce(Object device, Path folder, String reason) {
    if (devicesWarnedOf.add(device)) {
      Diagnostics.warn(
          "cannot sync the folder "
              + folder
              + ", since "
              + reason
              + ": a power loss may undo the latest changes to the names in it");
    }
  }
}
