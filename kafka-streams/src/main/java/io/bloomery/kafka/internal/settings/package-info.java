/** The {@code bloomery.} settings, and what the stores of one JVM share. */
@NullMarked
package io.bloomery.kafka.internal.settings;

import org.jspecify.annotations.NullMarked;
