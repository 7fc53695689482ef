package io.bloomery.rig;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.hex;
import static io.bloomery.rig.Fixtures.hexOf;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;

/**
 * An entry as a plain value, which a test can keep, sort and compare.
 *
 * @param key in hex, which sorts as unsigned bytes do
 * @param value null for a deletion
 */
public record Version(String key, long sequence, String value, long expiresAt) {
  /** By key, and then newest first. It shares no code with the engine's order. */
  public static final Comparator<Version> ORDER =
      Comparator.comparing(Version::key)
          .thenComparing(Version::sequence, Comparator.reverseOrder());

  /** Returns a value that names its sequence number, so that no two writes look alike. */
  public static Version put(String key, long sequence) {
    return new Version(key, sequence, "value " + sequence, Entry.NEVER);
  }

  public static Version deletion(String key, long sequence) {
    return new Version(key, sequence, null, Entry.NEVER);
  }

  /** Returns a copy of {@code entry}, or null for null. */
  public static Version of(Entry entry) {
    if (entry == null) {
      return null;
    }
    String value = entry.isDeletion() ? null : new String(entry.value(), UTF_8);
    return new Version(hexOf(entry.key()), entry.sequence(), value, entry.expiresAt());
  }

  /** Returns a cursor that moves one window at each step, as a table's cursor does. */
  public static EntryCursor cursorOver(List<Version> versions) {
    Iterator<Version> rest = versions.iterator();
    Entry window = new Entry();
    return () -> rest.hasNext() ? rest.next().shownIn(window) : null;
  }

  /** Returns all that is left in {@code cursor}. An endless one fails before the heap is full. */
  public static List<Version> drain(EntryCursor cursor) {
    List<Version> versions = new ArrayList<>();
    for (Entry entry = cursor.next(); entry != null; entry = cursor.next()) {
      versions.add(of(entry));
      if (versions.size() > 100_000) {
        throw new AssertionError("the cursor does not end, and is at " + of(entry));
      }
    }
    return versions;
  }

  public Version expiringAt(long time) {
    return new Version(key, sequence, value, time);
  }

  public Entry toEntry() {
    return shownIn(new Entry());
  }

  private Entry shownIn(Entry window) {
    ByteWriter out = new ByteWriter(64);
    Entry.encode(out, hex(key), sequence, value == null ? null : bytes(value), expiresAt);
    return window.decode(out.array(), 0, out.size());
  }
}
