package io.bloomery.benchmarks.engine;

import static java.util.Objects.requireNonNull;

import io.bloomery.options.ReadMode;
import java.util.Properties;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;

/** Makes RocksDB's options. They, and all that they refer to, belong to the given owner. */
public final class RocksOptions {
  private RocksOptions() {}

  static Options defaults(NativeObjects owner) {
    return withBloomFilter("", owner);
  }

  public static Options of(PeerSettings settings, NativeObjects owner) {
    Options options = withBloomFilter(";block_cache=" + settings.cacheBytes(), owner);
    return settings.compresses()
        ? options
        : options.setCompressionType(CompressionType.NO_COMPRESSION);
  }

  static Options of(Settings settings, NativeObjects owner) {
    Filter filter = settings.useFilters() ? settings.filter() : Filter.NONE;
    Options options =
        filter == Filter.RIBBON
            ? withFamily(RocksRibbon.options(settings), owner)
            : withTables(filter, settings, owner);
    return options
        .setUseDirectReads(settings.readMode() == ReadMode.DIRECT)
        .setAllowMmapReads(settings.readMode() == ReadMode.MAPPED)
        .setCompressionType(CompressionType.NO_COMPRESSION)
        .setWriteBufferSize(settings.memtableBytes())
        .setTargetFileSizeBase(Settings.TABLE_BYTES)
        .setDisableAutoCompactions(!settings.autoCompaction());
  }

  private static Options withBloomFilter(String moreTableOptions, NativeObjects owner) {
    // As text, because a BlockBasedTableConfig brings defaults of its own, such as a smaller cache.
    Properties properties = new Properties();
    properties.setProperty(
        "block_based_table_factory",
        "{filter_policy=bloomfilter:10:false" + moreTableOptions + "}");
    return withFamily(
        requireNonNull(
            ColumnFamilyOptions.getColumnFamilyOptionsFromProps(properties),
            "RocksDB refused " + properties),
        owner);
  }

  private static Options withTables(Filter filter, Settings settings, NativeObjects owner) {
    BlockBasedTableConfig tables = new BlockBasedTableConfig();
    if (filter == Filter.BLOOM) {
      tables.setFilterPolicy(owner.add(new BloomFilter(settings.bitsPerKey())));
    }
    if (settings.cacheBytes() == 0) {
      tables.setNoBlockCache(true);
    } else {
      tables.setBlockCache(owner.add(new LRUCache(settings.cacheBytes())));
    }
    return owner.add(new Options()).setTableFormatConfig(tables);
  }

  private static Options withFamily(ColumnFamilyOptions family, NativeObjects owner) {
    return owner.add(new Options(owner.add(new DBOptions()), owner.add(family)));
  }
}
