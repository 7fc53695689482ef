/**
 * Bloomery and RocksDB behind one interface, and LMDB and MVStore behind a small part of it.
 * Whatever differs between them is in this package.
 *
 * <p>Read next: {@link io.bloomery.benchmarks.engine.Engine}.
 */
@NullMarked
package io.bloomery.benchmarks.engine;

import org.jspecify.annotations.NullMarked;
