package io.bloomery.internal.recovery;

import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreChangedException;
import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.ForwardingDisk;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.ManifestFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A disk on which a store's folder stands still, while a writer goes on changing the real one. It
 * is what a reader has in place of the folder's lock, and the writer knows nothing of it.
 *
 * <p>Three facts make that possible. The manifest is replaced in one step. A table never changes,
 * and a log only grows. And a file that is open can be read after it has been deleted. So it is
 * enough to keep one manifest and an open handle on each file that it lists. It looks as the folder
 * would if the writer had been killed, and is recovered in the same way.
 */
public final class PinnedFolder extends ForwardingDisk implements Disk.Lock {
  private final StoreFolder live;
  private final Map<Path, PinnedFile> files;

  /** The listed files that could not be opened. Each fails whoever asks for it. */
  private final Map<Path, StoreException> unreadable;

  private PinnedFolder(
      Disk disk,
      StoreFolder live,
      Map<Path, PinnedFile> files,
      Map<Path, StoreException> unreadable) {
    super(disk);
    this.live = live;
    this.files = files;
    this.unreadable = unreadable;
  }

  /** Holds every write that had reached a log before this call. The caller must release it. */
  public static PinnedFolder of(StoreFolder live) {
    PinnedFolder pinned =
        new PinnedFolder(live.disk(), live, new ConcurrentHashMap<>(), new HashMap<>());
    try {
      pinned.pinAll();
      return pinned;
    } catch (RuntimeException | Error e) {
      pinned.release();
      throw e;
    }
  }

  public StoreFolder folder() {
    return new StoreFolder(this, live.path());
  }

  /**
   * The writer may delete a file between the reading of the manifest and the opening of that file.
   * The next round then starts from a newer manifest. It keeps the tables that are open already, so
   * it is short however many there are.
   */
  private void pinAll() {
    Manifest manifest = pinManifest();
    while (manifest != null) {
      pinLogs(manifest);
      manifest.tables().forEach(table -> pin(live.table(table.number())));
      if (unreadable.isEmpty() || stillLists(unreadable.keySet())) {
        return;
      }
      unreadable.clear();
      unpin(live.manifest());
      manifest.logs().forEach(log -> unpin(live.log(log.number())));
      Set<Path> earlier = manifest.files(live);
      manifest = pinManifest();
      if (manifest != null) {
        earlier.removeAll(manifest.files(live));
      }
      earlier.forEach(this::unpin);
    }
  }

  /** It is kept as bytes, since Windows would not let the writer replace an open one. */
  private @Nullable Manifest pinManifest() {
    try {
      byte[] bytes = ManifestFile.bytesOf(live.disk(), live.manifest());
      files.put(live.manifest(), PinnedFile.inMemory(bytes));
      return ManifestFile.parse(bytes, live.manifest());
    } catch (CorruptionException e) {
      unreadable.put(live.manifest(), e);
      return null;
    }
  }

  /**
   * A log keeps the length that it has when it is pinned. The writer finishes one log before it
   * starts the next, so taking the newest first leaves no gap between them.
   */
  private void pinLogs(Manifest manifest) {
    for (int i = manifest.logs().size() - 1; i >= 0; i--) {
      pin(live.log(manifest.logs().get(i).number()));
    }
  }

  private void pin(Path path) {
    try {
      if (!files.containsKey(path)) {
        files.put(path, new PinnedFile(live.disk().open(path), failure -> explain(path, failure)));
      }
    } catch (StoreException e) {
      unreadable.put(path, e);
    }
  }

  private void unpin(Path path) {
    PinnedFile file = files.remove(path);
    if (file != null) {
      file.close();
    }
  }

  /** A file that the store no longer lists may be gone without being lost. */
  private boolean stillLists(Set<Path> paths) {
    return ManifestFile.read(live.disk(), live.manifest()).files(live).containsAll(paths);
  }

  /**
   * A handle is lost to an interrupt, or given up when descriptors are short. Its file is then
   * opened again by name, which fails if the writer has deleted it.
   */
  private StoreException explain(Path path, StoreException failure) {
    try {
      return stillLists(Set.of(path))
          ? failure
          : new StoreChangedException(
              "the store's writer has deleted %s since this reader began; open the store again, and if this recurs raise the limit on open files (ulimit -n)"
                  .formatted(path),
              failure);
    } catch (StoreException e) {
      Diagnostics.debug("cannot tell whether a file that failed is still in use", e);
      return failure;
    }
  }

  @Override
  public ReadableFile open(Path path) {
    StoreException failure = unreadable.get(path);
    if (failure != null) {
      throw failure;
    }
    PinnedFile file = files.get(path);
    return file == null ? super.open(path) : file.share();
  }

  /** A link is made by name, and that may have come to mean another file. */
  @Override
  public boolean link(Path existing, Path link) {
    PinnedFile pinned = files.get(existing);
    if (!super.link(existing, link)) {
      return false;
    }
    if (pinned != null && !isSame(pinned, link)) {
      new StoreFolder(this, live.path()).delete(link);
      return false;
    }
    return true;
  }

  private boolean isSame(PinnedFile pinned, Path other) {
    try (ReadableFile ours = pinned.share();
        ReadableFile theirs = super.open(other)) {
      return ours.size() == theirs.size() && Arrays.equals(ours.tail(), theirs.tail());
    }
  }

  @Override
  public Disk forCopy(Path source, Path copy) {
    return new PinnedFolder(super.forCopy(source, copy), live, files, unreadable);
  }

  /** Each file closes when the last of its readers has closed it too. */
  @Override
  public void release() {
    for (PinnedFile file : files.values()) {
      file.close();
    }
  }
}
