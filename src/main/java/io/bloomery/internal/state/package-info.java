/**
 * What is true now. {@link io.bloomery.internal.state.Catalog} owns the current view and the
 * manifest, {@link io.bloomery.internal.state.Timeline} owns sequence numbers, time and snapshots,
 * and {@link io.bloomery.internal.state.Health} says whether the store still takes calls.
 *
 * <p>A change of the tree is durable before a reader sees it. A reader needs no lock to learn any
 * of this state. Readers follow the clock, and merges only as far as {@link
 * io.bloomery.internal.state.ExpiryClock} believes it.
 *
 * <p>Read next: {@code io.bloomery.internal.read}.
 */
@NullMarked
package io.bloomery.internal.state;

import org.jspecify.annotations.NullMarked;
