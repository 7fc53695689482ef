package io.bloomery.cli.inspect;

import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.entry.Times;
import io.bloomery.internal.filter.FilterBlock;
import io.bloomery.internal.filter.TableFilter;
import io.bloomery.internal.table.DataBlock;
import io.bloomery.internal.table.Footer;
import io.bloomery.internal.table.TableFile;
import io.bloomery.internal.table.TableIndex;
import io.bloomery.internal.table.TableLayout;
import io.bloomery.internal.table.TableProperties;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lays out a table of any format, from its first byte to its last. */
final class TableParts {
  private static final int FIRST_FORMAT = 1;
  private static final Set<String> KNOWN =
      Set.of(
          TableLayout.RANGE_DELETIONS,
          TableLayout.INDEX,
          TableLayout.FILTER,
          TableLayout.FILTER_COLUMNS,
          TableLayout.PROPERTIES);

  private final TableFile file;
  private final TableLayout places;
  private final long limit;
  private final Layout layout;

  private TableParts(TableFile file, long limit) {
    this.file = file;
    this.places = file.readLayout();
    this.limit = limit;
    this.layout = new Layout("table", OptionalLong.of(places.version()));
  }

  /** Shows up to {@code limit} data blocks and as many range deletions, and checks them all. */
  static Layout of(Disk disk, Path path, long limit) {
    try (TableFile file = new TableFile(disk, path)) {
      return new TableParts(file, limit).describe();
    }
  }

  private Layout describe() {
    // The index says where the data blocks are, though the range deletions lie between the two.
    AtomicReference<@Nullable TableIndex> index = new AtomicReference<>();
    layout.describe(() -> index.set(dataBlocks()));
    if (places.parts().containsKey(TableLayout.RANGE_DELETIONS)) {
      start("range deletions", TableLayout.RANGE_DELETIONS);
      layout.describe(() -> rangeDeletions(file.readDeletions(places)));
    }
    TableIndex intact = index.get();
    if (intact != null) {
      start("index", TableLayout.INDEX).field("lines", intact.blockCount());
    }
    TableLayout.Part filter = places.part(TableLayout.FILTER);
    layout.part(
        "filter block",
        filter.offset(),
        filter.size() + places.part(TableLayout.FILTER_COLUMNS).size());
    layout.describe(() -> filter(file.readFilter(places)));
    start("properties", TableLayout.PROPERTIES);
    layout.describe(() -> properties(file.readProperties(places)));
    places.parts().keySet().stream()
        .filter(name -> !KNOWN.contains(name))
        .forEach(name -> start("unknown part", name).field("name", name));
    footer();
    return layout;
  }

  private Layout start(String title, String name) {
    return layout.part(title, places.part(name).offset(), places.part(name).size());
  }

  private TableIndex dataBlocks() {
    TableIndex index = file.readIndex(places);
    if (index.dataStart() > 0) {
      layout.part("dictionary", 0, index.dataStart());
      layout.describe(() -> layout.field("bytes", file.readDictionary(index.dataStart()).size()));
    }
    IntStream.range(0, index.blockCount()).forEach(i -> layout.describe(() -> dataBlock(index, i)));
    return index;
  }

  private void dataBlock(TableIndex index, int number) {
    byte[] block = file.readDataBlock(index.offset(number), index.size(number));
    if (number >= limit) {
      layout.omit();
      return;
    }
    layout
        .part("data block", number, index.offset(number), index.size(number))
        .field("type", block.length == index.size(number) ? "data" : "data compressed with LZ4")
        .field("count", DataBlock.count(block))
        .field("separator", index.separator(number));
  }

  private void rangeDeletions(RangeDeletions deletions) {
    layout.field("layers", deletions.layerCount()).field("spans", deletions.tombstones().size());
    long shown = 0;
    for (int layer = 0; layer < deletions.layerCount(); layer++) {
      for (RangeTombstone span : deletions.layer(layer)) {
        if (shown < limit) {
          layout.rangeDeletion(shown++, span).field("layer", layer);
        } else {
          layout.omit();
        }
      }
    }
  }

  private void filter(FilterBlock block) {
    layout
        .field("kind", block.kind())
        .prefixRule(block.prefixes())
        .field("hash count", block.hashCount());
    TableFilter filter = block.filter();
    if (filter != null) {
      filter.describe(layout::field);
    }
  }

  private void properties(TableProperties properties) {
    layout
        .field("number", properties.number())
        .field("entries", properties.entries())
        .field("keys", properties.keys())
        .field("deletions", properties.deletions())
        .field("superseded bytes", properties.supersededBytes())
        .field("last sequence", properties.lastSequence())
        .field("earliest expiry", time(properties.earliestExpiry()))
        .field("reclaim at", time(properties.reclaimAt()))
        .field("smallest key", properties.smallestKey())
        .field("largest key", properties.largestKey());
    if (places.version() > FIRST_FORMAT) {
      layout
          .field("entry bytes", properties.entryBytes())
          .field("range deletions", properties.rangeDeletions());
    }
  }

  private static Object time(long time) {
    return time == Entry.NEVER ? "never" : Times.toInstant(time);
  }

  private void footer() {
    long offset = file.size() - Footer.BYTES;
    if (places.version() == FIRST_FORMAT) {
      layout.part("footer", offset, Footer.BYTES);
      offsets(layout::field);
      return;
    }
    long directory =
        places.parts().values().stream().mapToLong(TableLayout.Part::end).max().orElseThrow();
    layout
        .part("directory", directory, offset - directory)
        .field("names", String.join(", ", places.parts().keySet()))
        .part("footer", offset, Footer.BYTES)
        .field("data end", places.dataEnd())
        .field("directory offset", directory)
        .identity(places.identity());
    offsets(layout::jsonField);
  }

  private void offsets(BiConsumer<String, Long> field) {
    TableLayout.Part filter = places.part(TableLayout.FILTER);
    TableLayout.Part columns = places.part(TableLayout.FILTER_COLUMNS);
    field.accept("index offset", places.part(TableLayout.INDEX).offset());
    field.accept("filter offset", filter.offset());
    field.accept("columns offset", columns.size() == 0 ? filter.end() : columns.offset());
    field.accept("properties offset", places.part(TableLayout.PROPERTIES).offset());
  }
}
