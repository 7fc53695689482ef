/**
 * A keyspace as a typed {@link java.util.concurrent.ConcurrentNavigableMap}. Start with {@link
 * io.bloomery.map.StoreMap}.
 *
 * <p>This package uses the public API alone, so it is also an example of what can be built on that.
 * Two rules carry it:
 *
 * <ul>
 *   <li>The order of a map is that of its keys' bytes. So a view is a range of bytes, and no key is
 *       decoded to be compared.
 *   <li>Between two calls, a map holds nothing in the store: no cursor, no snapshot and no
 *       transaction. So nothing here needs closing.
 * </ul>
 *
 * <p>The bytes of the built-in codecs are stored data, and never change. {@code
 * docs/codec-format.md} specifies them.
 */
@NullMarked
package io.bloomery.map;

import org.jspecify.annotations.NullMarked;
