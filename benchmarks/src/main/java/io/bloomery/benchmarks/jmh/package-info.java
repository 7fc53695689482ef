/**
 * What a kind of filter costs a miss, timed by JMH. Each JVM loads one kind, so calls to it are
 * inlined. Making a key and checking the answer are timed too.
 *
 * <p>Read next: {@code io.bloomery.benchmarks.yardstick}.
 */
@NullMarked
package io.bloomery.benchmarks.jmh;

import org.jspecify.annotations.NullMarked;
