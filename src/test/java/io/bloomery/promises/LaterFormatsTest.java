package io.bloomery.promises;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.contentsOf;
import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.error.NewerFormatException;
import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.Fields;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.table.TableFile;
import io.bloomery.internal.table.TableLayout;
import io.bloomery.internal.version.Lineage;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.Manifest.Listing;
import io.bloomery.internal.version.ManifestFile;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.RealFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Files as a later release may write them. What a reader must know is refused by name, and what it
 * need not know is skipped. The offsets, types and tags are those of the format pages.
 */
class LaterFormatsTest {
  private static final int FOOTER_BYTES = 48;
  private static final int TRAILER_BYTES = 5;
  private static final int MANIFEST_HEADER_BYTES = 20;
  private static final int RUNS_TAG = 7;

  @TempDir Path folder;
  @TempDir Path elsewhere;

  /** A negative offset counts from the file's end. */
  @ParameterizedTest
  @CsvSource({
    "v1/ribbon, MANIFEST, 8, 4, version 4",
    "v1/ribbon, 000004.sst, -16, 4, version 4",
    "v2/ribbon, MANIFEST, 8, 4, version 4",
    "v2/ribbon, 000004.sst, -16, 4, version 4",
    "v2/ribbon, MANIFEST, 12, 1, features 0x1",
    "v2/ribbon, MANIFEST, 16, -2147483648, features 0x8000000000000000",
    "v2/ribbon, 000004.sst, -24, 1, features 0x1",
    "v2/bloom, 000004.sst, -20, -2147483648, features 0x8000000000000000"
  })
  void anUnknownVersionOrFeatureIsRefusedByNameAndLeftAlone(
      String store, String name, int offset, int value, String named) throws IOException {
    GoldenStores.copy(Path.of("testdata", store), folder);
    Files.createFile(folder.resolve("LOCK"));
    byte[] file = Files.readAllBytes(folder.resolve(name));
    Bytes.setInt(file, Math.floorMod(offset, file.length), value);
    Files.write(
        folder.resolve(name), name.equals("MANIFEST") ? sealManifest(file) : sealFooter(file));
    Map<String, String> before = contentsOf(folder);

    List<ThrowingCallable> routes =
        List.of(
            () -> Store.open(folder),
            () -> Store.open(folder, manual().readOnly(true).build()),
            () -> Store.verify(folder),
            () -> Store.repair(folder, elsewhere.resolve("repaired")));
    for (ThrowingCallable route : routes) {
      assertThatThrownBy(route)
          .isInstanceOf(NewerFormatException.class)
          .hasMessageContainingAll(name, named);
    }
    assertThat(contentsOf(folder)).isEqualTo(before);
    assertThat(elsewhere).isEmptyDirectory();
  }

  @Test
  void unknownPartsAndPropertiesOfATableAreSkipped() throws IOException {
    GoldenStores.copy(Path.of("testdata/v2/ribbon"), folder);
    for (Path table : files(folder, ".sst")) {
      Files.write(table, withAdditions(table));
    }
    listPresentSizes();

    PageReader oldest = new PageReader(files(folder, ".sst").get(0));
    assertThat(oldest.find(GoldenStoresV2.key(0)).value()).isEqualTo(GoldenStoresV2.firstValue(0));
    assertWhole();
  }

  @Test
  void unknownFieldsOfAManifestAndOfItsTablesAreSkipped() throws IOException {
    GoldenStores.copy(Path.of("testdata/v2/ribbon"), folder);
    byte[] file = Files.readAllBytes(folder.resolve("MANIFEST"));
    ByteReader in = new ByteReader(file, MANIFEST_HEADER_BYTES, file.length);
    ByteWriter out = new ByteWriter(file.length);
    out.write(file, 0, MANIFEST_HEADER_BYTES);
    writeUnknownField(out);
    for (long tag = in.readVarint(); tag != 0; tag = in.readVarint()) {
      byte[] contents = in.readSized();
      out.writeVarint(tag);
      // The runs end with the tagged fields of their last table.
      out.writeSized(tag == RUNS_TAG ? withUnknownField(contents) : contents);
    }
    Fields.writeEnd(out);
    out.writeInt(0);
    Files.write(folder.resolve("MANIFEST"), sealManifest(toArray(out)));

    assertWhole();
  }

  private void assertWhole() {
    assertThat(Store.verify(folder).problems()).isEmpty();
    assertThat(Store.repair(folder, elsewhere.resolve("repaired")).losses()).isEmpty();
    try (Store store =
        RealFiles.openUnsynced(folder, manual().clock(InstantSource.fixed(GoldenStores.WRITTEN)))) {
      assertThat(GoldenStores.rowsOf(store, KeyRange.all())).isEqualTo(GoldenStoresV2.rows(false));
      store.compact();
      assertThat(GoldenStores.rowsOf(store, KeyRange.all())).isEqualTo(GoldenStoresV2.rows(false));
    }
  }

  /** Returns a table with a new part on each side of its properties, and a new field in them. */
  private static byte[] withAdditions(Path table) throws IOException {
    byte[] file = Files.readAllBytes(table);
    Map<String, Long> sizes = new LinkedHashMap<>();
    TableLayout.Part properties;
    try (TableFile opened = new TableFile(new LocalDisk(), table)) {
      TableLayout layout = opened.readLayout();
      layout.parts().forEach((name, part) -> sizes.put(name, part.size()));
      properties = layout.part(TableLayout.PROPERTIES);
    }
    byte[] fields =
        Arrays.copyOfRange(file, (int) properties.offset(), (int) properties.end() - TRAILER_BYTES);

    ByteWriter out = new ByteWriter(file.length);
    out.write(file, 0, (int) properties.offset());
    sizes.remove(TableLayout.PROPERTIES);
    sizes.put("histogram", writeBlock(out, 100, bytes("before the properties")));
    sizes.put(TableLayout.PROPERTIES, writeBlock(out, 4, withUnknownField(fields)));
    sizes.put("signature", writeBlock(out, 101, bytes("after them")));

    ByteWriter directory = new ByteWriter(128);
    sizes.forEach(
        (name, size) -> {
          directory.writeSized(bytes(name));
          directory.writeVarint(size);
        });
    byte[] footer = Arrays.copyOfRange(file, file.length - FOOTER_BYTES, file.length);
    Bytes.setLong(footer, Long.BYTES, out.size());
    writeBlock(out, 6, toArray(directory));
    out.write(sealFooter(footer), 0, FOOTER_BYTES);
    return toArray(out);
  }

  private void listPresentSizes() throws IOException {
    StoreFolder store = new StoreFolder(new LocalDisk(), folder);
    Manifest old = ManifestFile.read(store.disk(), store.manifest());
    List<Manifest.Run> runs = new ArrayList<>();
    for (Manifest.Run run : old.runs()) {
      List<Listing> tables = new ArrayList<>();
      for (Listing table : run.tables()) {
        tables.add(
            new Listing(
                table.number(),
                table.identity(),
                Files.size(store.table(table.number())),
                table.smallestKey(),
                table.largestKey(),
                table.rangeDeletions()));
      }
      runs.add(new Manifest.Run(run.level(), tables));
    }
    ManifestFile.write(
        store,
        new Manifest(
            Lineage.of(1),
            old.settings(),
            old.nextFileNumber(),
            old.flushedSequence(),
            old.logs(),
            runs));
  }

  /** Puts a field before the tag 0 that ends {@code fields}. */
  private static byte[] withUnknownField(byte[] fields) {
    ByteWriter out = new ByteWriter(fields.length);
    out.write(fields, 0, fields.length - 1);
    writeUnknownField(out);
    Fields.writeEnd(out);
    return toArray(out);
  }

  private static void writeUnknownField(ByteWriter out) {
    Fields.write(out, 1000, field -> field.writeLong(0));
  }

  private static long writeBlock(ByteWriter out, int type, byte[] contents) {
    int start = out.size();
    out.write(contents, 0, contents.length);
    out.writeByte(type);
    out.writeInt(Bytes.checksum(out.array(), start, out.size()) ^ start);
    return (long) out.size() - start;
  }

  private static byte[] sealFooter(byte[] file) {
    int at = file.length - 12;
    Bytes.setInt(file, at, Bytes.checksum(file, file.length - FOOTER_BYTES, at));
    return file;
  }

  private static byte[] sealManifest(byte[] file) {
    int at = file.length - Integer.BYTES;
    Bytes.setInt(file, at, Bytes.checksum(file, 0, at));
    return file;
  }

  private static byte[] toArray(ByteWriter out) {
    return Arrays.copyOf(out.array(), out.size());
  }
}
