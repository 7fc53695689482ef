/**
 * What the tool prints. All output passes through {@link io.bloomery.cli.text.Terminal}, so that no
 * stored byte acts as a control code. A command describes its {@link io.bloomery.cli.text.Result}
 * once, for text and for JSON.
 */
@NullMarked
package io.bloomery.cli.text;

import org.jspecify.annotations.NullMarked;
