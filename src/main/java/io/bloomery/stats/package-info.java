/**
 * What a store reports about itself. Every result is an immutable interface that only Bloomery
 * implements: later versions may add methods and enum constants.
 *
 * <p>Read next: {@code io.bloomery.internal.base}.
 */
@NullMarked
package io.bloomery.stats;

import org.jspecify.annotations.NullMarked;
