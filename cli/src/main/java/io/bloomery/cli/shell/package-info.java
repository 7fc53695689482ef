/**
 * Commands against one open store, typed or piped. They are the tool's own commands without the
 * folder.
 *
 * <p>Start at {@link io.bloomery.cli.shell.Verbs}.
 */
@NullMarked
package io.bloomery.cli.shell;

import org.jspecify.annotations.NullMarked;
