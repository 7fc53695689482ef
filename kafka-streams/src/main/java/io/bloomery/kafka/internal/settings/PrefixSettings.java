package io.bloomery.kafka.internal.settings;

import io.bloomery.Store;
import io.bloomery.kafka.internal.keys.Keys;
import io.bloomery.options.Options;
import java.util.HexFormat;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the prefix rule from its three settings, and turns it from a rule about Kafka's keys into
 * one about the stored keys, which start with a tag.
 */
final class PrefixSettings {
  static final String LENGTH = "bloomery.prefix.length";
  static final String DELIMITER = "bloomery.prefix.delimiter";
  static final String DEPTH = "bloomery.prefix.depth";

  /** One below the store's limit, since the tag may itself be the delimiter. */
  private static final int MAX_DEPTH = 63;

  private int length;
  private @Nullable Byte delimiter;
  private int depth;

  void setLength(String text) {
    length = (int) Settings.whole(text, 0, Store.MAX_KEY_BYTES - Keys.TAG_BYTES);
  }

  void setDepth(String text) {
    depth = (int) Settings.whole(text, 1, MAX_DEPTH);
  }

  /** Takes the text as it was given: a letter keeps its case, and a space is a character too. */
  void setDelimiter(String given) {
    String text = given.length() == 1 ? given : given.strip();
    if (text.matches("\\p{ASCII}")) {
      delimiter = (byte) text.charAt(0);
    } else if (text.matches("0[xX]\\p{XDigit}{2}")) {
      delimiter = (byte) HexFormat.fromHexDigits(text.substring(2));
    } else {
      throw new IllegalArgumentException("it must be one ASCII character, or a byte such as 0x00");
    }
  }

  /**
   * Sets the rule, or none. Throws a {@link ConfigException} if the settings do not fit together.
   */
  void applyTo(Options.Builder options, Map<String, ?> configs) {
    if (delimiter == null) {
      if (depth > 0) {
        throw new ConfigException(DEPTH, configs.get(DEPTH), "it needs " + DELIMITER);
      }
      options.prefixLength(length == 0 ? 0 : Keys.TAG_BYTES + length);
    } else if (length > 0) {
      throw new ConfigException(
          DELIMITER, configs.get(DELIMITER), "it cannot be set together with " + LENGTH);
    } else if (depth == 0) {
      throw new ConfigException(DELIMITER, configs.get(DELIMITER), "it needs " + DEPTH);
    } else {
      options.prefixDelimiter(delimiter, Keys.isRowTag(delimiter) ? depth + 1 : depth);
    }
  }
}
