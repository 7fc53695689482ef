package io.bloomery.internal.version;

import static io.bloomery.internal.base.MalformedException.require;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bloomery.error.NewerFormatException;
import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.FileBusyException;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.WritableFile;
import java.nio.file.Path;
import java.util.function.BiFunction;

/** Reads the manifest, and replaces it in one atomic and durable step. */
public final class ManifestFile {
  /** Also the version of the logs, which have no header of their own. */
  public static final int VERSION = 3;

  private static final long MAGIC = Bytes.getLong("BLOOMMAN".getBytes(US_ASCII), 0);
  private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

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
    return parse(
        disk,
        path,
        (version, in) -> version == 1 ? Format1Manifest.read(in) : readFeaturesAndFields(in, path));
  }

  /** Returns the format version of an intact manifest. */
  public static int versionOf(Disk disk, Path path) {
    return parse(disk, path, (version, in) -> version);
  }

  private static Manifest readFeaturesAndFields(ByteReader in, Path path) {
    long features = in.readLong();
    if (features != 0) {
      throw new NewerFormatException(
          "%s needs store features 0x%x, which this Bloomery does not have"
              .formatted(path, features));
    }
    return ManifestFormat.read(in);
  }

  private static <T> T parse(Disk disk, Path path, BiFunction<Integer, ByteReader, T> parser) {
    try (ReadableFile file = disk.open(path)) {
      long size = file.size();
      require(
          size >= HEADER_BYTES + Integer.BYTES
              && size <= Integer.MAX_VALUE
              && Bytes.getLong(file.read(0, Long.BYTES), 0) == MAGIC,
          "it does not start as a Bloomery manifest does");
      byte[] bytes = file.read(0, (int) size);
      int end = bytes.length - Integer.BYTES;
      require(Bytes.getInt(bytes, end) == Bytes.checksum(bytes, 0, end), "it fails its checksum");
      int version = Bytes.getInt(bytes, Long.BYTES);
      require(version > 0, "the format version is not positive");
      if (version > VERSION) {
        throw new NewerFormatException(
            path
                + " has store format version "
                + version
                + ", and this Bloomery reads only up to version "
                + VERSION);
      }
      return parser.apply(version, new ByteReader(bytes, HEADER_BYTES, end));
    } catch (MalformedException e) {
      throw e.at(path, 0);
    }
  }
}
