/**
 * The running store. {@link io.bloomery.internal.engine.Engine} wires the packages below it
 * together and closes them in order. It owns no state of its own but the folder's lock and the
 * timer's tasks. {@link io.bloomery.internal.engine.ToolDoor} is the tool's way in.
 *
 * <p>Read next: {@code io.bloomery}, the public doors to these parts.
 */
@NullMarked
package io.bloomery.internal.engine;

import org.jspecify.annotations.NullMarked;
