package io.bloomery.rig;

import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.options.ReadMode;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Real files without the wait for the device, for tests that write thousands and never crash. */
public class UnsyncedDisk extends ForwardingDisk {
  public UnsyncedDisk() {
    this(ReadMode.POSITIONAL);
  }

  public UnsyncedDisk(ReadMode readMode) {
    super(new LocalDisk(readMode));
  }

  /** Returns a disk that runs {@code hook} in the place of each sync of a file. */
  public static UnsyncedDisk onSync(Consumer<Path> hook) {
    return new UnsyncedDisk() {
      @Override
      protected void sync(Path path, WritableFile file) {
        hook.accept(path);
      }
    };
  }

  @Override
  protected void sync(Path path, WritableFile file) {}

  @Override
  public boolean syncDirectory(Path directory) {
    return true;
  }
}
