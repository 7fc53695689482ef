/**
 * How Kafka's keys are stored. docs/kafka-streams.md has the bytes, which are a released format.
 */
@NullMarked
package io.bloomery.kafka.internal.keys;

import org.jspecify.annotations.NullMarked;
