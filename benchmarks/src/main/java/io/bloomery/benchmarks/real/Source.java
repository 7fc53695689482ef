package io.bloomery.benchmarks.real;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;

/** Where rows come from. The files are public data, at the places where Debian installs them. */
public enum Source {
  /** Generated orders in JSON, under keys that name a region, a customer and a UUID. */
  ORDERS("Orders", ""),

  /** The IEEE's register of network vendors, each row as JSON. */
  OUI("oui.csv as JSON", "/usr/share/ieee-data/oui.csv"),

  /** Unicode's table of characters. Its rows are short, and each is much like its neighbour. */
  UNICODE("UnicodeData.txt", "/usr/share/unicode/UnicodeData.txt");

  private static final int ORDERS_PER_CUSTOMER = 200;
  private static final List<String> REGIONS = List.of("eu-west", "us-east", "us-west", "ap-south");
  private static final List<String> STATES = List.of("paid", "shipped", "delivered", "cancelled");
  private static final List<String> CURRENCIES = List.of("EUR", "USD", "GBP");
  private static final List<String> METHODS = List.of("standard", "express");
  private static final List<String> COUNTRIES = List.of("DE", "FR", "GB", "IE", "IN", "NL", "US");

  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  record Row(byte[] key, byte[] value) {
    Row(String key, String value) {
      this(key.getBytes(UTF_8), value.getBytes(UTF_8));
    }
  }

  final String title;
  final String file;

  Source(String title, String file) {
    this.title = title;
    this.file = file;
  }

  public boolean isInstalled() {
    return file.isEmpty() || Files.exists(Path.of(file));
  }

  /** Returns up to {@code limit} rows with distinct keys, in random order. */
  List<Row> rows(int limit) {
    if (this == ORDERS) {
      SplittableRandom random = new SplittableRandom(1);
      return Stream.generate(() -> order(random, limit)).limit(limit).toList();
    }
    List<Row> rows = new ArrayList<>();
    read().forEach((key, value) -> rows.add(new Row(key, value)));
    Collections.shuffle(rows, new Random(1));
    return rows.subList(0, Math.min(limit, rows.size()));
  }

  private static Row order(SplittableRandom random, int orders) {
    int customer = random.nextInt(1 + orders / ORDERS_PER_CUSTOMER);
    UUID id = new UUID(random.nextLong(), random.nextLong());
    return new Row(
        REGIONS.get(customer % REGIONS.size()) + "/customers/" + customer + "/orders/" + id,
        String.format(
            Locale.ROOT,
            "{\"customer\":%d,\"status\":\"%s\",\"currency\":\"%s\",\"total\":%d.%02d,"
                + "\"items\":[{\"sku\":\"SKU-%05d\",\"quantity\":%d}],"
                + "\"createdAt\":\"2026-%02d-%02dT%02d:%02d:%02dZ\","
                + "\"shipping\":{\"method\":\"%s\",\"country\":\"%s\"},\"paymentMethod\":\"card\"}",
            customer,
            any(STATES, random),
            any(CURRENCIES, random),
            random.nextInt(1000),
            random.nextInt(100),
            random.nextInt(5000),
            random.nextInt(1, 5),
            random.nextInt(1, 13),
            random.nextInt(1, 29),
            random.nextInt(24),
            random.nextInt(60),
            random.nextInt(60),
            any(METHODS, random),
            any(COUNTRIES, random)));
  }

  private static String any(List<String> choices, SplittableRandom random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Map<String, String> read() {
    Map<String, String> rows = new LinkedHashMap<>();
    try {
      if (this == UNICODE) {
        Files.readAllLines(Path.of(file))
            .forEach(line -> rows.put(line.substring(0, line.indexOf(';')), line));
        return rows;
      }
      try (CsvReader<NamedCsvRecord> csv = CsvReader.builder().ofNamedCsvRecord(Path.of(file))) {
        for (NamedCsvRecord record : csv) {
          JsonObject json = new JsonObject();
          record.getFieldsAsMap().forEach(json::addProperty);
          rows.put(record.getField("Assignment"), json.toString());
        }
      }
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
