/**
 * The messages that a store writes for its operator. Nothing is printed by default but warnings.
 */
@NullMarked
package io.bloomery.internal.diagnostics;

import org.jspecify.annotations.NullMarked;
