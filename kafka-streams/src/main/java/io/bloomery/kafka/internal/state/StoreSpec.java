package io.bloomery.kafka.internal.state;

import io.bloomery.kafka.internal.keys.StoreKind;

/**
 * Which store Kafka has asked for.
 *
 * @param format how its rows are encoded. Files of another format are never served
 * @param hasDslSegments whether it is a window or session store that the DSL made
 */
public record StoreSpec(String name, StoreKind kind, String format, boolean hasDslSegments) {}
