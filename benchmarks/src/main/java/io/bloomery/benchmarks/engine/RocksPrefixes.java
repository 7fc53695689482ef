package io.bloomery.benchmarks.engine;

import java.nio.file.Path;
import java.util.Arrays;
import org.rocksdb.Options;
import org.rocksdb.PerfLevel;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/**
 * Reads a RocksDB store whose Bloom filters also hold prefixes of one length. It keeps its
 * iterators and compares the end of a range itself, which is quicker than a new iterator with
 * bounds. For one thread.
 */
public final class RocksPrefixes implements AutoCloseable {
  static {
    RocksDB.loadLibrary();
  }

  private final NativeObjects owned = new NativeObjects();
  private final int prefixLength;
  private final RocksDB db;
  private final RocksIterator withinPrefix;
  private final RocksIterator acrossPrefixes;

  /** Creates the store, to be filled and closed before it is read through this class. */
  public static Engine create(Path directory, int prefixLength, PeerSettings settings) {
    return new RocksEngine(directory, owner -> options(prefixLength, settings, owner));
  }

  public RocksPrefixes(Path directory, int prefixLength, PeerSettings settings) {
    this.prefixLength = prefixLength;
    try {
      db = owned.add(RocksDB.open(options(prefixLength, settings, owned), directory.toString()));
    } catch (RocksDBException e) {
      close();
      throw RocksEngine.failure(e);
    }
    db.setPerfLevel(PerfLevel.DISABLE);
    withinPrefix =
        owned.add(db.newIterator(owned.add(new ReadOptions()).setPrefixSameAsStart(true)));
    acrossPrefixes =
        owned.add(db.newIterator(owned.add(new ReadOptions()).setTotalOrderSeek(true)));
  }

  private static Options options(int prefixLength, PeerSettings settings, NativeObjects owner) {
    return RocksOptions.of(settings, owner).useFixedLengthPrefixExtractor(prefixLength);
  }

  /** Returns whether any row lies from one key up to another. */
  public boolean hasRow(byte[] from, byte[] until) {
    RocksIterator iterator = liesWithinOnePrefix(from, until) ? withinPrefix : acrossPrefixes;
    try {
      iterator.refresh();
    } catch (RocksDBException e) {
      throw RocksEngine.failure(e);
    }
    iterator.seek(from);
    return RocksScan.isAtRow(iterator) && Arrays.compareUnsigned(iterator.key(), until) < 0;
  }

  private boolean liesWithinOnePrefix(byte[] from, byte[] until) {
    int shared = Arrays.mismatch(from, until);
    boolean endsWithPrefix =
        shared == prefixLength - 1
            && until.length == prefixLength
            && from.length >= prefixLength
            && until[shared] == (byte) (from[shared] + 1);
    return shared >= prefixLength || endsWithPrefix;
  }

  /** Runs {@code scans} on this thread, and returns the blocks that they fetched. */
  public long blocksFetchedBy(Runnable scans) {
    RocksEngine.Blocks blocks = RocksEngine.blocksNeededBy(db, scans);
    return blocks.fromFiles() + blocks.fromCache();
  }

  @Override
  public void close() {
    owned.close();
  }
}
