package io.bloomery.kafka.internal.settings;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import io.bloomery.kafka.internal.keys.Segment;
import io.bloomery.options.Compression;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import io.bloomery.options.ReadMode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;

/**
 * The {@code bloomery.} settings of a Streams configuration.
 *
 * @param options those of one store, without what stores share
 */
public record Settings(Options options, SharedResources.Limits limits) {
  private static final String PREFIX = "bloomery.";

  /** Each open store sets such a system property, and applications pass those on as settings. */
  private static final String LOCKS = PREFIX + "lock.";

  private static final String FILTER = PREFIX + "filter";
  private static final String COMPRESSION = PREFIX + "compression";
  private static final String READ_MODE = PREFIX + "read.mode";
  private static final String MEMTABLE_BYTES = PREFIX + "memtable.bytes";
  private static final String TABLE_BYTES = PREFIX + "table.bytes";
  private static final String TOTAL_CACHE_BYTES = PREFIX + "total.cache.bytes";
  private static final String TOTAL_MEMTABLE_BYTES = PREFIX + "total.memtable.bytes";
  private static final String BACKGROUND_THREADS = PREFIX + "background.threads";

  private static final Map<String, BiConsumer<Options.Builder, String>> STORE_SETTINGS =
      Map.of(
          FILTER, (options, text) -> options.filter(filter(text)),
          COMPRESSION, (options, text) -> options.compression(constant(Compression.values(), text)),
          READ_MODE, (options, text) -> options.readMode(constant(ReadMode.values(), text)),
          MEMTABLE_BYTES, (options, text) -> options.memtableBytes(whole(text, 1, Long.MAX_VALUE)),
          TABLE_BYTES, (options, text) -> options.tableBytes(whole(text, 1, Long.MAX_VALUE)));

  /** Throws a {@link ConfigException} that names any setting which is unknown or wrong. */
  public static Settings of(Map<String, ?> configs) {
    KafkaVersion.requireSupported();
    // The configuration is the whole truth, so a setting that is taken out returns to its default.
    // Only the compression stays as it is stored, since its default is for new stores.
    Options.Builder options = Options.builder().filter(FilterPolicy.bloom(10));
    PrefixSettings prefixes = new PrefixSettings();
    long cacheBytes = 64 << 20;
    long memtableBytes = 128 << 20;
    int threads = 2;
    for (String name : configs.keySet()) {
      if (name.toLowerCase(Locale.ROOT).startsWith(PREFIX) && !name.startsWith(LOCKS)) {
        String text = String.valueOf(configs.get(name)).strip().toLowerCase(Locale.ROOT);
        try {
          switch (name) {
            case TOTAL_CACHE_BYTES -> cacheBytes = whole(text, 0, Long.MAX_VALUE);
            case TOTAL_MEMTABLE_BYTES -> memtableBytes = whole(text, 1, Long.MAX_VALUE);
            case BACKGROUND_THREADS -> threads = (int) whole(text, 1, 1024);
            case PrefixSettings.LENGTH -> prefixes.setLength(text);
            case PrefixSettings.DELIMITER ->
                prefixes.setDelimiter(String.valueOf(configs.get(name)));
            case PrefixSettings.DEPTH -> prefixes.setDepth(text);
            default -> storeSetting(name).accept(options, text);
          }
        } catch (IllegalArgumentException e) {
          throw new ConfigException(name, configs.get(name), e.getMessage());
        }
      }
    }
    prefixes.applyTo(options, configs);
    return new Settings(
        options.build(), new SharedResources.Limits(cacheBytes, memtableBytes, threads));
  }

  /** Returns what a store shares with others, which the caller must release. */
  public SharedResources acquireShared() {
    return SharedResources.acquire(limits);
  }

  /** Returns the options of a store of segments, which has a prefix rule of its own. */
  public Options forSegments() {
    return options.toBuilder().prefixDelimiter(Segment.DELIMITER, 1).build();
  }

  private static BiConsumer<Options.Builder, String> storeSetting(String name) {
    BiConsumer<Options.Builder, String> setting = STORE_SETTINGS.get(name);
    if (setting == null) {
      Set<String> known = new TreeSet<>(STORE_SETTINGS.keySet());
      known.addAll(List.of(TOTAL_CACHE_BYTES, TOTAL_MEMTABLE_BYTES, BACKGROUND_THREADS));
      known.addAll(List.of(PrefixSettings.LENGTH, PrefixSettings.DELIMITER, PrefixSettings.DEPTH));
      throw new IllegalArgumentException("there is no such setting; there are " + known);
    }
    return setting;
  }

  private static FilterPolicy filter(String text) {
    if (text.equals("none")) {
      return FilterPolicy.none();
    }
    Matcher parts =
        Pattern.compile("(bloom|rate|ribbon|ribbon-within) *: *(\\d*\\.?\\d+(?:e-?\\d+)?)")
            .matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "it must be bloom:BITS, rate:P, ribbon:BITS, ribbon-within:BYTES or none");
    }
    double number = Double.parseDouble(parts.group(2));
    return switch (parts.group(1)) {
      case "bloom" -> FilterPolicy.bloom(number);
      case "rate" -> FilterPolicy.bloomForRate(number);
      case "ribbon" -> FilterPolicy.ribbon(number);
      default -> FilterPolicy.ribbonWithin((long) number);
    };
  }

  static long whole(String text, long min, long max) {
    long number = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    if (number < min || number > max) {
      throw new IllegalArgumentException(
          "it must be a whole number from " + min + (max == Long.MAX_VALUE ? " up" : " to " + max));
    }
    return number;
  }

  private static <E extends Enum<E>> E constant(E[] constants, String text) {
    return Stream.of(constants)
        .filter(constant -> constant.name().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "it must be one of " + Arrays.toString(constants).toLowerCase(Locale.ROOT)));
  }
}
