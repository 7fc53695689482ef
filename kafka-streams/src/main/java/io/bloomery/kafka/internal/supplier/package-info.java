/**
 * What Kafka's builders make stores from. Kafka encodes timestamps and headers into the values
 * itself, and learns that a store wants them from the marker interfaces of its class.
 */
@NullMarked
package io.bloomery.kafka.internal.supplier;

import org.jspecify.annotations.NullMarked;
