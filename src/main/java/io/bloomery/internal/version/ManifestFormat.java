package io.bloomery.internal.version;

import static io.bloomery.internal.base.MalformedException.require;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.Fields;
import io.bloomery.internal.base.KeyChain;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.version.Manifest.Listing;
import io.bloomery.internal.version.Manifest.LogFile;
import io.bloomery.internal.version.Manifest.Run;
import io.bloomery.options.Compression;
import io.bloomery.options.FilterPolicy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The fields of a manifest, between its header and its checksum. An older release skips a field
 * that it does not know, and leaves it out of its next manifest. So whatever must not be lost, such
 * as a new policy, compression or kind of log entry, needs a feature bit.
 */
final class ManifestFormat {
  /** A constant is stored as its position in one of these lists, so they only ever grow. */
  private static final List<FilterPolicy.Kind> POLICIES =
      List.of(
          FilterPolicy.Kind.NONE,
          FilterPolicy.Kind.BLOOM,
          FilterPolicy.Kind.BLOOM_FOR_RATE,
          FilterPolicy.Kind.RIBBON,
          FilterPolicy.Kind.RIBBON_WITHIN);

  private static final List<Compression> COMPRESSIONS = List.of(Compression.NONE, Compression.LZ4);

  /** Beyond any real store, and leaves room to count on within a tag and a file name. */
  private static final long MAX_COUNTER = 1L << 59;

  private static final int FILTER_POLICY = 1;
  private static final int PREFIX_RULE = 2;
  private static final int COMPRESSION = 3;
  private static final int NEXT_FILE_NUMBER = 4;
  private static final int FLUSHED_SEQUENCE = 5;
  private static final int LOGS = 6;
  private static final int RUNS = 7;
  private static final int STORE_ID = 8;
  private static final int EPOCHS = 9;
  private static final int BACKUP_SEQUENCE = 10;

  /** The one tagged field of a listed table. */
  private static final int RANGE_DELETIONS = 1;

  private ManifestFormat() {}

  static void write(Manifest manifest, ByteWriter out) {
    TableSettings settings = manifest.settings();
    Fields.write(out, FILTER_POLICY, field -> writePolicy(settings.filter(), field));
    Fields.write(out, PREFIX_RULE, settings.prefixes()::writeTo);
    Fields.writeVarint(out, COMPRESSION, COMPRESSIONS.indexOf(settings.compression()));
    Fields.writeVarint(out, NEXT_FILE_NUMBER, manifest.nextFileNumber());
    Fields.writeVarint(out, FLUSHED_SEQUENCE, manifest.flushedSequence());
    Fields.write(out, LOGS, field -> writeLogs(manifest.logs(), field));
    Fields.write(out, RUNS, field -> writeRuns(manifest.runs(), field));
    writeLineage(manifest.lineage(), out);
    Fields.writeEnd(out);
  }

  private static void writeLineage(Lineage lineage, ByteWriter out) {
    Fields.write(out, STORE_ID, field -> field.writeLong(lineage.storeId()));
    Fields.write(
        out,
        EPOCHS,
        field -> {
          field.writeVarint(lineage.epochs().size());
          for (Lineage.Epoch epoch : lineage.epochs()) {
            field.writeLong(epoch.id());
            field.writeVarint(epoch.after());
          }
        });
    lineage.backupSequence().ifPresent(last -> Fields.writeVarint(out, BACKUP_SEQUENCE, last));
  }

  private static void writePolicy(FilterPolicy policy, ByteWriter out) {
    out.writeVarint(POLICIES.indexOf(policy.kind()));
    out.writeLong(Double.doubleToLongBits(policy.parameter()));
  }

  private static void writeLogs(List<LogFile> logs, ByteWriter out) {
    out.writeVarint(logs.size());
    for (LogFile log : logs) {
      out.writeVarint(log.number());
      out.writeVarint(log.durableBytes());
    }
  }

  private static void writeRuns(List<Run> runs, ByteWriter out) {
    KeyChain bounds = new KeyChain(Limits.MAX_BOUND_BYTES);
    out.writeVarint(runs.size());
    for (Run run : runs) {
      out.writeVarint(run.level());
      out.writeVarint(run.tables().size());
      for (Listing table : run.tables()) {
        out.writeVarint(table.number());
        out.writeLong(table.identity());
        out.writeVarint(table.fileBytes());
        bounds.write(out, table.smallestKey());
        bounds.write(out, table.largestKey());
        Fields.writeVarint(out, RANGE_DELETIONS, table.rangeDeletions());
        Fields.writeEnd(out);
      }
    }
  }

  static Manifest read(ByteReader in, Supplier<Lineage> ifItHasNone) {
    Fields fields = Fields.readFrom(in);
    in.requireEnd();
    KeyChain bounds = new KeyChain(Limits.MAX_BOUND_BYTES);
    TableSettings settings =
        new TableSettings(
            fields.read(FILTER_POLICY, ManifestFormat::readPolicy),
            fields.read(PREFIX_RULE, PrefixRule::readFrom),
            fields.read(COMPRESSION, ManifestFormat::readCompression));
    List<Run> runs =
        fields.read(
            RUNS, field -> readList(field, () -> readRun(field, () -> readListing(field, bounds))));
    return checked(
        new Manifest(
            fields.has(STORE_ID) ? readLineage(fields) : ifItHasNone.get(),
            settings,
            fields.readVarint(NEXT_FILE_NUMBER),
            fields.readVarint(FLUSHED_SEQUENCE),
            fields.read(LOGS, ManifestFormat::readLogs),
            runs));
  }

  private static Lineage readLineage(Fields fields) {
    return new Lineage(
        fields.read(STORE_ID, ByteReader::readLong),
        fields.read(
            EPOCHS, in -> readList(in, () -> new Lineage.Epoch(in.readLong(), in.readVarint()))),
        fields.has(BACKUP_SEQUENCE)
            ? OptionalLong.of(fields.readVarint(BACKUP_SEQUENCE))
            : OptionalLong.empty());
  }

  static Manifest checked(Manifest manifest) {
    require(
        Math.max(manifest.nextFileNumber(), manifest.flushedSequence()) <= MAX_COUNTER,
        "a counter is too large");
    checkLevels(manifest.runs());
    checkNumbers(manifest);
    return manifest;
  }

  static FilterPolicy readPolicy(ByteReader in) {
    FilterPolicy.Kind kind = POLICIES.get(in.readVarint(POLICIES.size() - 1));
    double parameter = Double.longBitsToDouble(in.readLong());
    try {
      return switch (kind) {
        case NONE -> FilterPolicy.none();
        case BLOOM -> FilterPolicy.bloom(parameter);
        case BLOOM_FOR_RATE -> FilterPolicy.bloomForRate(parameter);
        case RIBBON -> FilterPolicy.ribbon(parameter);
        case RIBBON_WITHIN -> FilterPolicy.ribbonWithin((long) parameter);
      };
    } catch (IllegalArgumentException e) {
      throw new MalformedException("the filter policy is invalid: " + e.getMessage());
    }
  }

  static Compression readCompression(ByteReader in) {
    return COMPRESSIONS.get(in.readVarint(COMPRESSIONS.size() - 1));
  }

  static List<LogFile> readLogs(ByteReader in) {
    return readList(in, () -> new LogFile(in.readVarint(), in.readVarint()));
  }

  private static Listing readListing(ByteReader in, KeyChain bounds) {
    return new Listing(
        in.readVarint(),
        in.readLong(),
        in.readVarint(),
        bounds.read(in),
        bounds.read(in),
        Fields.readFrom(in).readVarint(RANGE_DELETIONS));
  }

  static Run readRun(ByteReader in, Supplier<Listing> listing) {
    int level = in.readVarint(Tree.LAST_LEVEL);
    List<Listing> tables = readList(in, listing);
    require(!tables.isEmpty(), "a run has no table");
    for (int i = 1; i < tables.size(); i++) {
      require(
          Bytes.compare(tables.get(i - 1).largestKey(), tables.get(i).smallestKey()) < 0,
          "the tables of a run overlap");
    }
    return new Run(level, tables);
  }

  static <T> List<T> readList(ByteReader in, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    for (int count = in.readCount(); count > 0; count--) {
      items.add(item.get());
    }
    return items;
  }

  private static void checkLevels(List<Run> runs) {
    int previous = 0;
    for (Run run : runs) {
      require(previous == 0 || run.level() > previous, "the runs are out of order");
      previous = run.level();
    }
  }

  private static void checkNumbers(Manifest manifest) {
    List<Long> numbers = new ArrayList<>();
    manifest.logs().forEach(log -> numbers.add(log.number()));
    manifest.tables().forEach(table -> numbers.add(table.number()));
    Set<Long> seen = new HashSet<>();
    for (long number : numbers) {
      require(
          number < manifest.nextFileNumber() && seen.add(number),
          "a file number is repeated or too large");
    }
  }
}
