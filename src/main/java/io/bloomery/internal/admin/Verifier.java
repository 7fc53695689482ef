package io.bloomery.internal.admin;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.cache.BlockCache;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.recovery.Inventory;
import io.bloomery.internal.recovery.LogReplay;
import io.bloomery.internal.recovery.PinnedFolder;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableFile;
import io.bloomery.internal.version.Manifest;
import io.bloomery.stats.Verification;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks every file that a store has at one moment, and changes none. */
public final class Verifier {
  private record Result(List<CorruptionException> problems, long tables, long entries)
      implements Verification {
    @Override
    public boolean isIntact() {
      return problems.isEmpty();
    }
  }

  private final StoreFolder folder;
  private final List<CorruptionException> problems = new ArrayList<>();
  private long entries;

  private Verifier(StoreFolder folder) {
    this.folder = folder;
  }

  public static Verification verify(Disk disk, Path path) {
    StoreFolder folder = new StoreFolder(disk, path.toAbsolutePath());
    Inventory.requireStore(folder);
    PinnedFolder pinned = PinnedFolder.of(folder);
    try {
      return new Verifier(pinned.folder()).check(Inventory.take(pinned.folder()));
    } finally {
      pinned.release();
    }
  }

  private Verification check(Inventory inventory) {
    if (inventory.manifestDamage() != null) {
      problems.add(inventory.manifestDamage());
    }
    Manifest manifest = inventory.manifest();
    inventory
        .tables()
        .forEach((number, listing) -> noting(() -> checkTable(manifest, number, listing)));
    if (manifest != null) {
      LogReplay replay = new LogReplay(folder, manifest.flushedSequence(), entry -> entries++);
      noting(
          () -> {
            inventory.logs().forEach(replay::replay);
            replay.doubt().ifPresent(problems::add);
          });
    }
    problems.addAll(Inventory.tornLogs(folder));
    return new Result(List.copyOf(problems), inventory.tables().size(), entries);
  }

  private void checkTable(
      @Nullable Manifest manifest, long number, Optional<Manifest.Listing> listing) {
    if (manifest != null) {
      Table table = listing.orElseThrow().open(folder, new BlockCache(0), Long.MAX_VALUE);
      table.release();
      Inventory.checkAge(manifest, table.path(), table.properties());
    }
    try (TableFile file = new TableFile(folder.disk(), folder.table(number))) {
      entries += new TableCheck(file).run(problems::add);
    }
  }

  private void noting(Runnable check) {
    try {
      check.run();
    } catch (CorruptionException e) {
      problems.add(e);
    }
  }
}
