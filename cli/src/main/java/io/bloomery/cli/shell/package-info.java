/**
 * Commands against one open store, typed or piped. They are the tool's own commands without the
 * folder, and a few that show what only an open store has: its snapshots, its old versions and its
 * recovery.
 *
 * <p>Start at {@link io.bloomery.cli.shell.Verbs}.
 */
@NullMarked
package io.bloomery.cli.shell;

import org.jspecify.annotations.NullMarked;
