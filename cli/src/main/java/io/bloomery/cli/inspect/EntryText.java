package io.bloomery.cli.inspect;

import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Result;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeTombstone;
import java.time.Instant;

/** A stored entry in words. Describing one also adds its fields to a result. */
record EntryText(long sequence, String kind, String text) {

  static EntryText of(Result result, KeyFlags keys, Entry entry) {
    result.put("sequence", entry.sequence());
    String kind = result.text("kind", entry.isDeletion() ? "deletion" : "value");
    String text = quoted(result, keys, "key", entry.key());
    if (!entry.isDeletion()) {
      text += " = '" + Escaping.brief(result.bytes("value", entry.value())) + "'";
    }
    Instant expiry = entry.expiry();
    if (expiry != null) {
      text +=
          (expiry.isAfter(Instant.now()) ? ", expires " : ", expired ")
              + result.text("expiresAt", expiry.toString());
    }
    return new EntryText(entry.sequence(), kind, text);
  }

  static EntryText of(Result result, KeyFlags keys, RangeTombstone span) {
    result.put("sequence", span.sequence());
    return new EntryText(
        span.sequence(),
        result.text("kind", "range deletion"),
        quoted(result, keys, "start", span.start())
            + " up to "
            + quoted(result, keys, "end", span.end()));
  }

  private static String quoted(Result result, KeyFlags keys, String name, byte[] key) {
    keys.put(result, name, key);
    return keys.quote(key, Escaping.BRIEF_CHARACTERS);
  }
}
