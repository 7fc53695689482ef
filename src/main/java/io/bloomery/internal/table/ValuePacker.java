package io.bloomery.internal.table;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.compression.Lz4Encoder;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;

/**
 * Gives each entry the form in which a compressed table stores it. A value is packed if that saves
 * an eighth, and one that was packed against the same dictionary is copied. For one thread.
 *
 * <p>Trying to pack noise wastes time, so the tries are paid for from an account. Every byte that
 * passes adds a little to it, and every byte that is saved adds much. Of noise, about one value in
 * a hundred is then tried, while a few values that shrink pay for the tries of all around them.
 */
public final class ValuePacker {
  /** The account is in bytes that have passed. This many pay for one probe of a hash table. */
  private static final int PROBE_PRICE = 128;

  private static final int CREDIT_PER_SAVED_BYTE = 16 * PROBE_PRICE;
  private static final long FIRST_CREDIT = 8192L * PROBE_PRICE;
  private static final long MAX_CREDIT = 128 * FIRST_CREDIT;

  /** A packed value has a second length, which this much is sure to repay. */
  private static final int MIN_SAVED_BYTES = 2;

  /** The body's head states the packed length, so it is put in front of the packed bytes later. */
  private static final int HEAD_ROOM = 2 * Limits.MAX_ENTRY_OVERHEAD;

  private final Dictionary dictionary;
  private final Lz4Encoder encoder;
  private final ByteWriter head = new ByteWriter(HEAD_ROOM);
  private final ByteWriter body = new ByteWriter(HEAD_ROOM + Dictionary.MAX_VALUE_BYTES);
  private long credit;

  public ValuePacker(Dictionary dictionary) {
    this(dictionary, FIRST_CREDIT);
  }

  /** Returns a packer that can afford to try every value of a sample. */
  static ValuePacker forSample(Dictionary dictionary) {
    return new ValuePacker(dictionary, MAX_CREDIT);
  }

  private ValuePacker(Dictionary dictionary, long credit) {
    this.credit = credit;
    this.dictionary = dictionary;
    this.encoder = new Lz4Encoder(dictionary);
  }

  /** Returns a loaded entry as it is to be stored. The result is valid until the next call. */
  public Entry pack(Entry entry) {
    if (entry.isPackedFor(dictionary)) {
      return entry;
    }
    Entry plain = entry.unpacked();
    int length = plain.valueLength();
    int maxBytes = length - Math.max(MIN_SAVED_BYTES, length / 8);
    credit += length;
    if (maxBytes <= 0 || credit < 0) {
      return plain;
    }
    boolean didShrink = tryPack(plain, maxBytes);
    long saved = length - (body.size() - HEAD_ROOM);
    credit += didShrink ? saved * CREDIT_PER_SAVED_BYTE : -PROBE_PRICE * (1L + encoder.probes());
    credit = Math.min(MAX_CREDIT, credit);
    Entry stored = didShrink ? withPackedBody(plain) : plain;
    body.clear(); // Only the result keeps a long array alive.
    return stored;
  }

  private boolean tryPack(Entry plain, int maxBytes) {
    body.skip(HEAD_ROOM);
    encoder.follow(plain.keyArray(), plain.keyStart(), plain.keyLength());
    return encoder.pack(
        plain.array(), plain.end() - plain.valueLength(), plain.end(), body, maxBytes);
  }

  private Entry withPackedBody(Entry plain) {
    head.clear();
    plain.writePackedHead(head, body.size() - HEAD_ROOM);
    int start = HEAD_ROOM - head.size();
    System.arraycopy(head.array(), 0, body.array(), start, head.size());
    return plain.withPackedBody(body.array(), start, body.size());
  }
}
