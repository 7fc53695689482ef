package io.bloomery.fuzz;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.version.Lineage;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.Manifest.Listing;
import io.bloomery.internal.version.Manifest.LogFile;
import io.bloomery.internal.version.Manifest.Run;
import io.bloomery.internal.version.ManifestFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Manifests. An input is the file without its checksum. */
final class Manifests implements Format {
  @Override
  public List<byte[]> samples() {
    List<LogFile> logs = List.of(new LogFile(8, 300), new LogFile(9, 0));
    List<Run> runs =
        List.of(new Run(0, List.of(table(5))), new Run(2, List.of(table(1), table(3))));
    List<byte[]> files =
        new ArrayList<>(
            Samples.ofEarlierFormats(
                "v1/bloom/MANIFEST", "v1/ribbon/MANIFEST", "v1/unfiltered/MANIFEST"));
    files.add(
        write(
            Manifest.empty(
                Lineage.of(1).with(new Lineage.Epoch(2, 3)).forBackup(7), TableSettings.DEFAULTS)));
    for (Samples.Filter filter : Samples.FILTERS) {
      for (TableSettings settings : Samples.settings(filter.policy())) {
        files.add(write(new Manifest(Lineage.of(1), settings, 10, 500, logs, runs)));
      }
    }
    return files;
  }

  private static Listing table(int number) {
    return new Listing(
        number, -number, 1000, Samples.key(number), Samples.key(number + 1), number - 1);
  }

  private static byte[] write(Manifest manifest) {
    OneFileDisk disk = new OneFileDisk(Bytes.EMPTY);
    ManifestFile.write(disk.folder(), manifest);
    return disk.bytes();
  }

  @Override
  public byte[] unseal(byte[] file) {
    return Arrays.copyOf(file, file.length - Integer.BYTES);
  }

  @Override
  public byte[] seal(byte[] input) {
    byte[] file = Arrays.copyOf(input, input.length + Integer.BYTES);
    Bytes.setInt(file, input.length, Bytes.checksum(input, 0, input.length));
    return file;
  }

  @Override
  public void read(byte[] file, Trial trial) {
    StoreFolder folder = new OneFileDisk(file).folder();
    trial.step(() -> ManifestFile.read(folder.disk(), folder.manifest()).files(folder));
  }
}
