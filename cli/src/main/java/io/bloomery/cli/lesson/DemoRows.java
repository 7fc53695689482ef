package io.bloomery.cli.lesson;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.input.Row;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.ToolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * The demo's rows, with distinct keys and shuffled the same way every time. Shuffling makes every
 * sorted run span nearly all keys, as random writes do, so that key ranges alone rule out little.
 *
 * @param origin where the rows came from, to follow "keys" in a sentence
 * @param loaded the rows to store
 * @param heldBack the rows to leave out and then look for
 */
record DemoRows(String origin, List<Row> loaded, List<Row> heldBack) {
  private static final int HOLD_BACK_ONE_IN = 5;
  private static final int GENERATED_ROWS = 100_000;
  private static final int MAX_ROWS = 500_000;
  private static final long MAX_BYTES = 32 << 20;
  private static final long SEED = 1970;

  static DemoRows generate() {
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < GENERATED_ROWS; i++) {
      rows.add(new Row(("user:" + i).getBytes(UTF_8), ("profile " + i).getBytes(UTF_8)));
    }
    return split("from a generator", rows);
  }

  /** Reads no more than is comfortable to shuffle in memory. */
  static DemoRows read(RowSource source) {
    // A repeated key could be both loaded and held back.
    Map<ByteBuffer, Row> distinct = new LinkedHashMap<>();
    long bytes = 0;
    Row row = source.next();
    for (; row != null && distinct.size() < MAX_ROWS && bytes < MAX_BYTES; row = source.next()) {
      Row replaced = distinct.put(ByteBuffer.wrap(row.key()), row);
      bytes += row.bytes() - (replaced == null ? 0 : replaced.bytes());
    }
    String origin = (row == null ? "from " : "from the start of ") + source.name();
    if (distinct.size() < HOLD_BACK_ONE_IN) {
      throw new ToolException(
          "the demo needs at least %s, but got %s %s"
              .formatted(
                  Figures.count(HOLD_BACK_ONE_IN, "distinct key"),
                  Figures.count(distinct.size()),
                  origin));
    }
    return split(origin, new ArrayList<>(distinct.values()));
  }

  private static DemoRows split(String origin, List<Row> rows) {
    Collections.shuffle(rows, new Random(SEED));
    int held = rows.size() / HOLD_BACK_ONE_IN;
    return new DemoRows(origin, rows.subList(held, rows.size()), rows.subList(0, held));
  }
}
