package io.bloomery.map;

import static java.util.Objects.requireNonNull;

import io.bloomery.error.CodecException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Turns keys or values into bytes and back. The bytes of each built-in codec sort as its values do,
 * over their whole range, and stay the same in every release.
 *
 * <p>Immutable, and safe for many threads. A null argument throws {@link NullPointerException}.
 *
 * @param <T> the type of the keys or values
 */
public final class Codec<T> {
  private static final byte[] EMPTY = {};

  /**
   * Plain UTF-8, which sorts by code point. That differs from {@link String#compareTo} in one case:
   * characters beyond U+FFFF, such as emoji, come after those from U+E000 to U+FFFF. A string with
   * half of a surrogate pair has no UTF-8, and is refused.
   */
  public static final Codec<String> STRING =
      plain("a String", String.class, Utf8::encode, Utf8::decode);

  /** The bytes as they are. They sort as unsigned numbers. */
  public static final Codec<byte[]> BYTES =
      plain("a byte[]", byte[].class, bytes -> bytes, bytes -> bytes);

  /** Eight bytes. Negative numbers come first. */
  public static final Codec<Long> LONG = laidOut("a Long", Long.class, Scalar.LONG);

  /** Four bytes. Negative numbers come first. */
  public static final Codec<Integer> INTEGER = laidOut("an Integer", Integer.class, Scalar.INTEGER);

  /** Sixteen bytes, in the order of {@link java.util.UUID#compareTo}. */
  public static final Codec<UUID> UUID = laidOut("a UUID", UUID.class, Scalar.UUID);

  /** Twelve bytes, exact to the nanosecond from {@link Instant#MIN} to {@link Instant#MAX}. */
  public static final Codec<Instant> INSTANT = laidOut("an Instant", Instant.class, Scalar.INSTANT);

  private final String name;
  private final BiFunction<byte[], T, byte[]> encodeAfter;
  private final Function<byte[], T> decode;
  private final Function<Object[], byte[]> prefix;
  private final Comparator<T> order = Comparator.comparing(this::encode, Arrays::compareUnsigned);

  private Codec(
      String name,
      BiFunction<byte[], T, byte[]> encodeAfter,
      Function<byte[], T> decode,
      Function<Object[], byte[]> prefix) {
    this.name = name;
    this.encodeAfter = encodeAfter;
    this.decode = decode;
    this.prefix = prefix;
  }

  /**
   * Returns a codec that sorts records by their first component, then by their second, and so on. A
   * component may be a {@code String}, {@code long}, {@code int}, {@code UUID}, {@code Instant} or
   * {@code byte[]}, a {@code Long} or {@code Integer}, or another such record. None may be null.
   *
   * <p>The bytes hold no names and no types. So a record that is stored may be renamed, as may its
   * components, but none may be added, removed, moved or given another type.
   *
   * @throws IllegalArgumentException if a component has no codec, or the record's module does not
   *     let {@code io.bloomery} call its constructor. In a named module, make the record public and
   *     export it, or open its package to {@code io.bloomery}
   */
  public static <R extends Record> Codec<R> record(Class<R> type) {
    RecordLayout layout = RecordLayout.of(requireNonNull(type, "type"));
    return new Codec<>(
        "the record " + type.getSimpleName(),
        layout::encode,
        bytes -> type.cast(layout.decode(bytes)),
        layout::prefix);
  }

  /**
   * Returns a codec made of two functions, which must be safe for many threads. Neither may return
   * null. For keys, {@code encode} must give equal keys the same bytes and different keys different
   * ones, and those bytes decide the order.
   */
  public static <T> Codec<T> of(Function<T, byte[]> encode, Function<byte[], T> decode) {
    return new Codec<>(
        "a value of this codec",
        joining(requireNonNull(encode, "encode")),
        requireNonNull(decode, "decode"),
        Codec::noPrefix);
  }

  private static <T> Codec<T> laidOut(String name, Class<T> type, Layout layout) {
    return new Codec<>(
        name, layout::encode, bytes -> type.cast(layout.decode(bytes)), Codec::noPrefix);
  }

  /** The start of such a key is a key too, and its bytes are the start of the longer key's. */
  private static <T> Codec<T> plain(
      String name, Class<T> type, Function<T, byte[]> encode, Function<byte[], T> decode) {
    return new Codec<>(
        name,
        joining(encode),
        decode,
        starts -> {
          if (starts.length != 1 || !type.isInstance(requireNonNull(starts[0], "start"))) {
            throw new IllegalArgumentException(
                "the start of " + name + " is " + name + ", and no more");
          }
          return encode.apply(type.cast(starts[0]));
        });
  }

  private static <T> BiFunction<byte[], T, byte[]> joining(Function<T, byte[]> encode) {
    return (start, value) ->
        Output.join(
            start, requireNonNull(encode.apply(value), "the encode function returned null"));
  }

  private static byte[] noPrefix(Object[] components) {
    throw new IllegalArgumentException(
        "startingWith needs keys of Codec.record, Codec.STRING or Codec.BYTES; use subMap for others");
  }

  /**
   * Returns the bytes of {@code value}.
   *
   * @throws IllegalArgumentException if it has a string with half of a surrogate pair
   */
  public byte[] encode(T value) {
    return encodeAfter(EMPTY, value);
  }

  /** Returns {@code start} and the bytes of {@code value} in one array. */
  byte[] encodeAfter(byte[] start, T value) {
    return encodeAfter.apply(start, requireNonNull(value, "a key or value must not be null"));
  }

  /**
   * Returns the value that {@code bytes} stand for.
   *
   * @throws CodecException if they stand for none. What a user's function throws is its cause
   */
  public T decode(byte[] bytes) {
    requireNonNull(bytes, "bytes");
    try {
      return requireNonNull(decode.apply(bytes), "the decode function returned null");
    } catch (RuntimeException e) {
      // As they are, some would look like an answer: equals() takes a ClassCastException for "no".
      String reason = e.getMessage() == null ? e.toString() : e.getMessage();
      throw new CodecException(bytes.length + " bytes are not " + name + ": " + reason, e);
    }
  }

  /** Returns the bytes with which all keys start that start with {@code components}. */
  byte[] prefix(Object[] components) {
    return prefix.apply(requireNonNull(components, "components"));
  }

  Comparator<T> order() {
    return order;
  }

  /**
   * Returns whether {@code other} is equal to a value that was decoded, or has its bytes. Every
   * read makes a new object, so an array, or a class with no {@code equals}, would never be equal
   * to what an earlier read gave.
   */
  @SuppressWarnings("unchecked") // It has the class of a T.
  boolean isSame(T decoded, Object other) {
    if (decoded.equals(other)) {
      return true;
    }
    try {
      return decoded.getClass().isInstance(other)
          && Arrays.equals(encode(decoded), encode((T) other));
    } catch (IllegalArgumentException hasNoBytes) {
      return false;
    }
  }
}
