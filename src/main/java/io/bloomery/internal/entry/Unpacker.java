package io.bloomery.internal.entry;

import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.compression.Lz4Decoder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a packed value needs from its table, when its time comes to be unpacked.
 *
 * @param dictionary null if it is damaged, which costs only the values that repeat from it
 * @param onDamage returns the error to throw
 */
public record Unpacker(
    @Nullable Dictionary dictionary, Function<MalformedException, RuntimeException> onDamage) {
  public static final String DAMAGED_DICTIONARY = "the dictionary is damaged";

  /** For a table with no dictionary, whose reader catches {@link MalformedException} itself. */
  public static final Unpacker NONE = new Unpacker(Dictionary.NONE, damage -> damage);

  byte[] unpack(Entry entry, Lz4Decoder packed) {
    byte[] value = new byte[entry.valueLength()];
    try {
      if (standsAlone(entry)) {
        packed.unpack(value, value.length);
      } else {
        byte[] known = (dictionary == null ? Dictionary.NONE : dictionary).bytes();
        packed.unpack(
            known, entry.keyArray(), entry.keyStart(), entry.keyLength(), value, value.length);
      }
      return value;
    } catch (MalformedException e) {
      throw onDamage.apply(dictionary == null ? new MalformedException(DAMAGED_DICTIONARY) : e);
    }
  }

  /** Returns whether the entry's packed bytes would mean the same in a table with {@code other}. */
  boolean fits(Entry entry, Dictionary other) {
    return other.equals(dictionary) || standsAlone(entry);
  }

  private static boolean standsAlone(Entry entry) {
    return entry.valueLength() > Dictionary.MAX_VALUE_BYTES;
  }
}
