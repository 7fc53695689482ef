package io.bloomery.internal.version;

import static io.bloomery.internal.base.MalformedException.require;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.error.CorruptionException;
import io.bloomery.error.NewerFormatException;
import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.disk.BusyFileRetry;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.FileBusyException;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.disk.local.Permissions;
import io.bloomery.internal.filter.KeyHash;
import java.nio.file.Path;

/** Reads the manifest, and replaces it in one atomic and durable step. */
public final class ManifestFile {
  /** Also the version of the logs, which have no header of their own. */
  public static final int VERSION = 3;

  private static final long MAGIC = Bytes.getLong("BLOOMMAN".getBytes(US_ASCII), 0);
  private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;
  private static final int MAX_TRIES = 20;

  private ManifestFile() {}

  /** Replaces the manifest. The files that it names must have been synced. */
  public static void write(StoreFolder folder, Manifest manifest) {
    stage(folder, manifest);
    commit(folder);
  }

  /** Returns the size of the file that holds {@code manifest}. */
  public static long sizeOf(Manifest manifest) {
    return encode(manifest).size();
  }

  private static ByteWriter encode(Manifest manifest) {
    ByteWriter out = new ByteWriter(1024);
    out.writeLong(MAGIC);
    out.writeInt(VERSION);
    out.writeLong(0); // The features that a reader must know. None is defined.
    ManifestFormat.write(manifest, out);
    out.writeInt(Bytes.checksum(out.array(), 0, out.size()));

    return out;
  }

  /**
   * Writes the next manifest beside the one in force, and returns its size. A failure here has
   * changed nothing.
   */
  public static long stage(StoreFolder folder, Manifest manifest) {
    ByteWriter out = encode(manifest);
    try (WritableFile file = folder.disk().create(folder.nextManifest())) {
      file.append(out.array(), out.size());
      file.sync();
    }
    return out.size();
  }

  /**
   * Puts the staged manifest in force. After a failure either manifest may be the one that
   * survives, so the files of both must be kept. Only a {@link FileBusyException} has changed
   * nothing.
   */
  public static void commit(StoreFolder folder) {

    // Without this sync, a power loss could keep the rename and lose the names of the new files.
    folder.disk().syncDirectory(folder.path());
    folder.rename(folder.nextManifest(), folder.manifest());
    folder.syncRename(folder.path());
  }

  public static Manifest read(Disk disk, Path path) {
    return parse(bytesOf(disk, path), path);
  }

  /**
   * Returns the file's bytes, even while a writer replaces it. Windows may then refuse the file or
   * miss it for a moment, and anywhere a read that is interrupted finds another file.
   */
  public static byte[] bytesOf(Disk disk, Path path) {
    for (int tries = 1; ; tries++) {
      try (ReadableFile file = BusyFileRetry.PATIENT.get(() -> disk.open(path))) {
        long size = file.size();
        require(
            size >= HEADER_BYTES + Integer.BYTES
                && size <= Integer.MAX_VALUE
                && Bytes.getLong(file.read(0, Long.BYTES), 0) == MAGIC,
            "it does not start as a Bloomery manifest does");
        return file.read(0, (int) size);
      } catch (MalformedException e) {
        throw e.at(path, 0);
      } catch (CorruptionException e) {
        if (tries == MAX_TRIES) {
          throw e;
        }
      }
    }
  }

  /** Parses what {@link #bytesOf} has read from {@code path}. */
  public static Manifest parse(byte[] bytes, Path path) {
    try {
      int end = bytes.length - Integer.BYTES;
      require(Bytes.getInt(bytes, end) == Bytes.checksum(bytes, 0, end), "it fails its checksum");
      int version = versionOf(bytes);
      require(version > 0, "the format version is not positive");
      if (version > VERSION) {
        throw new NewerFormatException(
            path
                + " has store format version "
                + version
                + ", and this Bloomery reads only up to version "
                + VERSION);
      }
      ByteReader in = new ByteReader(bytes, HEADER_BYTES, end);
      if (version == 1) {
        return Format1Manifest.read(in, madeUpLineage(bytes, path));
      }
      requireKnownFeatures(in.readLong(), path);
      return ManifestFormat.read(in, () -> madeUpLineage(bytes, path));
    } catch (MalformedException e) {
      throw e.at(path, 0);
    }
  }

  public static int versionOf(byte[] bytes) {
    return Bytes.getInt(bytes, Long.BYTES);
  }

  private static void requireKnownFeatures(long features, Path path) {
    if (features != 0) {
      throw new NewerFormatException(
          "%s needs store features 0x%x, which this Bloomery does not have"
              .formatted(path, features));
    }
  }

  /**
   * Formats 1 and 2 have no id. Every reader must arrive at the same one, and so must the writer
   * that then stores it, or a backup from before the upgrade could not be continued.
   */
  private static Lineage madeUpLineage(byte[] bytes, Path path) {
    String place = Permissions.withoutLinks(path.toAbsolutePath()).toString();
    return Lineage.of(KeyHash.of(Bytes.concat(bytes, place.getBytes(UTF_8))));
  }
}
