/**
 * What differs between the versions of Kafka Streams. The module is compiled against the newest,
 * and Java links a method only when it is first called, so a call that older versions lack is safe
 * behind a test of {@link io.bloomery.kafka.internal.compat.KafkaVersion}.
 */
@NullMarked
package io.bloomery.kafka.internal.compat;

import org.jspecify.annotations.NullMarked;
