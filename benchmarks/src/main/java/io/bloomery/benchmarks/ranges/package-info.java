/** Scans of ranges that hold no row: with range filters, without, and in RocksDB with a prefix. */
@NullMarked
package io.bloomery.benchmarks.ranges;

import org.jspecify.annotations.NullMarked;
