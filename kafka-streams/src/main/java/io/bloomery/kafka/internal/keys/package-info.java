/**
 * How Kafka's keys are stored. These bytes are a released format. Numbers are big-endian, and a
 * key's first byte says what it is for:
 *
 * <ul>
 *   <li>0 alone is the key of the {@code CommitRecord}.
 *   <li>1 is followed by Kafka's key. It holds the value, or a versioned store's latest version.
 *   <li>3 starts a key in {@link io.bloomery.kafka.internal.keys.TimeOrder}, for emit-on-close. It
 *       holds a copy of the value.
 *   <li>0x10 + n is followed by a segment's number in n digits of seven bits, each with its top bit
 *       set, and then by an escaped {@link io.bloomery.kafka.internal.keys.TimedKey}. It holds a
 *       window, a session or an old version.
 *   <li>0x21 is followed by a number of 8 bytes, and is an entry of the {@code UndoLog}. An even
 *       entry has, for each stored key, an int length, the key, and the int length of its old value
 *       or -1. The next entry has those values.
 * </ul>
 *
 * <p>A timed key's time has 8 bytes. A window's tail has 4, and a session's has 8. A version's
 * value is its time and then Kafka's value, or for a deletion the time alone with its bits flipped.
 *
 * <p>{@link io.bloomery.kafka.internal.keys.Segment} says why a timed key is escaped. A zero is
 * judged by the 8 bytes from there on, padded with zeros. If they are a time of this segment, the
 * zero becomes 1 and the rest of the key follows unescaped. If they are an earlier time, it stays
 * 0. Any other 0, and each 1 or 2, becomes a 2 and then that byte plus 2.
 */
@NullMarked
package io.bloomery.kafka.internal.keys;

import org.jspecify.annotations.NullMarked;
