package io.bloomery.internal.version;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.version.Manifest.Listing;

/**
 * Reads a manifest of format 1, whose fields have no tags; {@code docs/old-formats.md} specifies
 * it.
 */
final class Format1Manifest {
  private Format1Manifest() {}

  static Manifest read(ByteReader in, Lineage lineage) {
    TableSettings settings =
        new TableSettings(
            ManifestFormat.readPolicy(in),
            PrefixRule.ofLength(in.readVarint(Limits.MAX_KEY_BYTES)),
            ManifestFormat.readCompression(in));
    Manifest manifest =
        new Manifest(
            lineage,
            settings,
            in.readVarint(),
            in.readVarint(),
            ManifestFormat.readLogs(in),
            ManifestFormat.readList(in, () -> ManifestFormat.readRun(in, () -> readListing(in))));
    in.requireEnd();
    return ManifestFormat.checked(manifest);
  }

  private static Listing readListing(ByteReader in) {
    return new Listing(
        in.readVarint(),
        0,
        in.readVarint(),
        in.readSized(Limits.MAX_KEY_BYTES),
        in.readSized(Limits.MAX_KEY_BYTES),
        0);
  }
}
