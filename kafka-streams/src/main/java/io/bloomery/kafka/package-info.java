/**
 * Bloomery as the state store of Kafka Streams, from version 3.9 on. Use {@link
 * io.bloomery.kafka.BloomeryDslStoreSuppliers} with the DSL, and {@link
 * io.bloomery.kafka.BloomeryStores} with the Processor API.
 *
 * <p>The packages below {@code internal} are no API. From the top they are {@code supplier}, {@code
 * store}, {@code state}, {@code settings}, {@code keys} and {@code compat}.
 */
@NullMarked
package io.bloomery.kafka;

import org.jspecify.annotations.NullMarked;
