package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.Filter;
import io.bloomery.benchmarks.engine.Settings;
import java.util.Arrays;
import java.util.SplittableRandom;

/** How large are tables whose keys are long, and mostly the same as their neighbours'? */
record TenantKeys(Scale scale) implements Script {
  private static final int VALUE_BYTES = 8;
  private static final int DAYS = 30;
  private static final int FIRST_TENANT = 1000;
  private static final Settings ALIKE = Settings.forFixedTree(Filter.BLOOM, 10, 8 << 20);

  private int rows() {
    return scale.of(1_000_000);
  }

  @Override
  public String method() {
    return count(rows())
        + " rows with keys such as `tenant/1742/orders/2026-12-01/93` and values of 8 random bytes"
        + " are loaded and compacted into one run. Both engines have a Bloom filter of 10 bits a"
        + " key and no compression. Each tenant has orders on 30 days: 100 a day, so that a block"
        + " holds part of one tenant, or 3 a day, so that it holds several. The target is at most"
        + " 1.1 times RocksDB's size.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    measure(opener, 100, figures.under("100 orders a day"));
    measure(opener, 3, figures.under("3 orders a day"));
  }

  private void measure(Opener opener, int ordersADay, Figures figures) {
    try (ScratchStore store = opener.open(ALIKE)) {
      Engine engine = store.engine();
      long rowBytes = 0;
      for (int row = 0; row < rows(); row++) {
        byte[] key = key(row, ordersADay);
        engine.put(key, value(row));
        rowBytes += key.length + VALUE_BYTES;
      }
      engine.flush();
      engine.compact();
      figures.megabytes("Tables, MB", engine.tableBytes());
      figures.put("Bytes a row in tables", (double) engine.tableBytes() / rows());
      figures.put("Bytes a row as given", (double) rowBytes / rows());
      byte[] found = new byte[VALUE_BYTES];
      for (int row = 0; row < rows(); row++) {
        if (!Arrays.equals(engine.get(key(row, ordersADay), found), value(row))) {
          throw new IllegalStateException("row " + row + " is missing or has the wrong value");
        }
      }
    }
  }

  private static byte[] key(int row, int ordersADay) {
    int day = 1 + row / ordersADay % DAYS;
    int tenant = FIRST_TENANT + row / ordersADay / DAYS;
    String date = (day < 10 ? "2026-12-0" : "2026-12-") + day;
    return ("tenant/" + tenant + "/orders/" + date + "/" + row % ordersADay).getBytes(US_ASCII);
  }

  private static byte[] value(int row) {
    byte[] value = new byte[VALUE_BYTES];
    new SplittableRandom(row).nextBytes(value);
    return value;
  }
}
