package io.bloomery.rig;

import static io.bloomery.rig.Fixtures.bytes;

import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.table.TableFile;
import java.nio.file.Path;
import java.util.Locale;
import java.util.SplittableRandom;

/** Values that have much in common with each other, and little to repeat within themselves. */
public final class JsonRows {
  private JsonRows() {}

  /** Returns about 170 bytes. Each kind has its own names of fields. */
  public static byte[] value(int kind, int number) {
    SplittableRandom names = new SplittableRandom(kind);
    SplittableRandom random = new SplittableRandom(1000L + number);
    StringBuilder json = new StringBuilder("{\"number\":" + number);
    for (int field = 0; field < 5; field++) {
      json.append(
          String.format(
              Locale.ROOT, ",\"%x%x\":%d", names.nextLong(), names.nextInt(), random.nextInt(100)));
    }
    return bytes(json + "}");
  }

  public static byte[] dictionaryOf(Path table) {
    try (TableFile file = new TableFile(new LocalDisk(), table)) {
      return file.readDictionary(file.readIndex(file.readLayout()).dataStart()).bytes();
    }
  }
}
