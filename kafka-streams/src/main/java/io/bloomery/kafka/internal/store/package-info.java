/**
 * Kafka's four kinds of store, on Bloomery: key-value, window, session and versioned. All of them
 * extend {@link io.bloomery.kafka.internal.store.BytesStore}, and the last three keep their rows in
 * {@link io.bloomery.kafka.internal.store.Segments}.
 */
@NullMarked
package io.bloomery.kafka.internal.store;

import org.jspecify.annotations.NullMarked;
