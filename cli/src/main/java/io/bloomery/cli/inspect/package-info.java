/**
 * The commands that show what is inside a store: explain, stats and inspect. They look at the
 * tables and filter bits that the API keeps to itself. Nothing here changes a store.
 *
 * <p>Start at {@link io.bloomery.cli.inspect.Inspection}.
 */
@NullMarked
package io.bloomery.cli.inspect;

import org.jspecify.annotations.NullMarked;
