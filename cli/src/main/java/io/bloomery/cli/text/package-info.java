/**
 * What the tool prints. All output passes through {@link io.bloomery.cli.text.Terminal}, so that no
 * stored byte acts as a control code.
 */
@NullMarked
package io.bloomery.cli.text;

import org.jspecify.annotations.NullMarked;
