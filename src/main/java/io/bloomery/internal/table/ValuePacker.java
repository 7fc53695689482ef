package io.bloomery.internal.table;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.compression.Lz4Encoder;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;
import java.util.Arrays;

/**
 * Gives each entry the form in which a compressed table stores it. A value is packed if that saves
 * an eighth, and one that was packed against the same dictionary is copied. For one thread.
 *
 * <p>Trying to pack noise wastes time, so a try that fails is charged to an account, and nothing is
 * tried while that is in debt. Every byte that passes pays in a little, and every byte that is
 * saved pays in much. Of noise, about one value in a hundred is then tried, while a few values that
 * shrink pay for the tries of all around them. Values of each size have their own account, so that
 * the debt of a long one does not fall on thousands of short ones.
 */
public final class ValuePacker {
  /** The account is in bytes that have passed. This many pay for one probe of a hash table. */
  private static final int PROBE_PRICE = 128;

  private static final int CREDIT_PER_SAVED_BYTE = 16 * PROBE_PRICE;
  private static final long FIRST_CREDIT = 65_536L * PROBE_PRICE;
  private static final long MAX_CREDIT = 16 * FIRST_CREDIT;

  /** A packed value has a second length, which this much is sure to repay. */
  private static final int MIN_SAVED_BYTES = 2;

  /** The body's head states the packed length, so it is put in front of the packed bytes later. */
  private static final int HEAD_ROOM = 2 * Limits.MAX_ENTRY_OVERHEAD;

  private final Dictionary dictionary;
  private final Lz4Encoder encoder;
  private final ByteWriter head = new ByteWriter(HEAD_ROOM);
  private final ByteWriter body = new ByteWriter(HEAD_ROOM + Dictionary.MAX_VALUE_BYTES);

  /** By the number of bits in a value's length. */
  private final long[] credits = new long[Integer.SIZE];

  public ValuePacker(Dictionary dictionary) {
    this(dictionary, FIRST_CREDIT);
  }

  /** Returns a packer that can afford to try every value of a sample. */
  static ValuePacker forSample(Dictionary dictionary) {
    return new ValuePacker(dictionary, MAX_CREDIT);
  }

  private ValuePacker(Dictionary dictionary, long credit) {
    Arrays.fill(credits, credit);
    this.dictionary = dictionary;
    this.encoder = new Lz4Encoder(dictionary);
  }

  /** Returns a loaded entry as it is to be stored. The result is valid until the next call. */
  public Entry pack(Entry entry) {
    int length = entry.valueLength();
    int account = Integer.SIZE - Integer.numberOfLeadingZeros(length);
    Entry stored = entry;
    if (!entry.isPackedFor(dictionary)) {
      stored = entry.unpacked();
      int maxBytes = length - Math.max(MIN_SAVED_BYTES, length / 8);
      if (maxBytes > 0 && credits[account] >= 0) {
        stored = tryPack(stored, maxBytes, account);
      }
    }
    long saved = (long) stored.encodedLength() - stored.storedLength();
    credits[account] =
        Math.min(MAX_CREDIT, credits[account] + length + saved * CREDIT_PER_SAVED_BYTE);
    return stored;
  }

  private Entry tryPack(Entry plain, int maxBytes, int account) {
    body.skip(HEAD_ROOM);
    encoder.follow(plain.keyArray(), plain.keyStart(), plain.keyLength());
    Entry stored = plain;
    if (encoder.pack(
        plain.array(), plain.end() - plain.valueLength(), plain.end(), body, maxBytes)) {
      stored = withPackedBody(plain);
    } else {
      credits[account] -= PROBE_PRICE * (1L + encoder.probes());
    }
    body.clear(); // Only the result keeps a long array alive.
    return stored;
  }

  private Entry withPackedBody(Entry plain) {
    head.clear();
    plain.writePackedHead(head, body.size() - HEAD_ROOM);
    int start = HEAD_ROOM - head.size();
    System.arraycopy(head.array(), 0, body.array(), start, head.size());
    return plain.withPackedBody(body.array(), start, body.size());
  }
}
