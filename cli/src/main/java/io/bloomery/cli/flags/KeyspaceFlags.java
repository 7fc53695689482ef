package io.bloomery.cli.flags;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.KeyspacePrefix;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/**
 * The keyspace that a command works in, which without the flag is the whole store.
 *
 * <p>Commands handle keys as they are stored, since tables and filters know no others. The
 * keyspace's prefix is added where a key is read from the user, and taken off where one is shown.
 */
public class KeyspaceFlags {
  @Option(
      names = "--keyspace",
      paramLabel = "NAME",
      description = "Work in this keyspace. Give it again for a nested one.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--escaped",
      description = "Keys and keyspace names are typed as scan prints them, with \\xNN for a byte.")
  boolean isEscaped;

  private byte[] prefix = Bytes.EMPTY;

  /**
   * Checks these flags wherever a parsed command has them, so that a mistake is found before the
   * command does anything. They add to those of {@code outer}, which in the shell are its own.
   */
  public static void resolve(CommandSpec command, KeyspaceFlags outer) {
    if (command.userObject() instanceof KeyspaceFlags flags) {
      flags.resolveWithin(outer);
    }
    command.mixins().values().forEach(mixin -> resolve(mixin, outer));
  }

  void resolveWithin(KeyspaceFlags outer) {
    isEscaped |= outer.isEscaped;
    prefix = outer.prefix;
    for (String typed : names) {
      try {
        String name =
            Escaping.asText(unescaped(typed.getBytes(UTF_8)))
                .orElseThrow(() -> new ToolException("a keyspace's name must be UTF-8 text"));
        prefix = KeyspacePrefix.of(prefix, name);
      } catch (IllegalArgumentException | ToolException e) {
        throw new ToolException("--keyspace: " + e.getMessage(), e);
      }
    }
  }

  byte[] unescaped(byte[] typed) {
    return isEscaped ? Escaping.parseKey(typed) : typed;
  }

  public boolean hasKeyspace() {
    return prefix.length > 0;
  }

  public int prefixLength() {
    return prefix.length;
  }

  /** Returns the range of all the keyspace's stored keys. */
  public KeyRange range() {
    return KeyRange.prefix(prefix);
  }

  public byte[] stored(byte[] key) {
    return hasKeyspace() ? Bytes.concat(prefix, key) : key;
  }

  public boolean contains(byte[] stored) {
    return Bytes.sharedLength(prefix, stored) == prefix.length;
  }

  /** Returns whether a key of the keyspace could lie from {@code first} to {@code last}. */
  public boolean overlaps(byte[] first, byte[] last) {
    return contains(first) || (isAfter(first) && !isAfter(last));
  }

  public boolean overlaps(RangeTombstone deletion) {
    return overlaps(deletion.start(), deletion.end()) && !Arrays.equals(deletion.end(), prefix);
  }

  /** Returns whether the whole keyspace sorts after a stored key. */
  boolean isAfter(byte[] stored) {
    return Bytes.compare(stored, prefix) < 0;
  }

  /** Takes the prefix off a key that the keyspace contains. */
  public byte[] relative(byte[] stored) {
    return hasKeyspace() ? Arrays.copyOfRange(stored, prefix.length, stored.length) : stored;
  }

  /**
   * Adds a stored key to a result. The bound of a table or a range deletion may lie outside the
   * keyspace, and is then null.
   */
  public void put(Result result, String name, byte[] stored) {
    if (contains(stored)) {
      result.put(name, relative(stored));
    } else {
      result.put(name, (@Nullable String) null);
    }
  }
}
