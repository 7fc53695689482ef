/**
 * The arguments and flags that commands share, each spelled and explained once. A value that is
 * refused is blamed on its flag.
 *
 * <p>Start at {@link io.bloomery.cli.flags.StoreOpener}.
 */
@NullMarked
package io.bloomery.cli.flags;

import org.jspecify.annotations.NullMarked;
