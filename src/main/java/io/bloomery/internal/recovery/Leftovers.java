package io.bloomery.internal.recovery;

import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.version.Manifest;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** What a crash left behind: replaced files, and those that never became part of the store. */
final class Leftovers {
  /** A file that was being created at a crash has a number this close to the manifest's counter. */
  private static final long NEAR = 1000;

  private final StoreFolder folder;
  private final Manifest manifest;
  private final List<String> names;

  Leftovers(StoreFolder folder, Manifest manifest) {
    this.folder = folder;
    this.manifest = manifest;
    Set<Path> listed = manifest.files(folder);
    this.names =
        folder.list().stream()
            .filter(name -> !listed.contains(folder.path().resolve(name)))
            .filter(name -> OwnFiles.isOwn(folder, name, isNear(StoreFolder.numberOf(name))))
            .toList();
  }

  private boolean isNear(long number) {
    return Math.abs(number - manifest.nextFileNumber()) <= NEAR;
  }

  /** Returns where the counter goes on, so that the names of these files are not given again. */
  long nextFileNumber() {
    return names.stream()
        .mapToLong(name -> StoreFolder.numberOf(name) + 1)
        .filter(this::isNear)
        .reduce(manifest.nextFileNumber(), Math::max);
  }

  /** Deletes the files, which takes no free space. */
  void delete() {
    if (!names.isEmpty()) {
      // Until this sync, a power loss could bring back an older manifest that lists them.
      folder.syncRename(folder.path());
      names.forEach(name -> folder.discard(folder.path().resolve(name)));
    }
  }
}
