/**
 * What a store needs to be shown to a class: a temporary folder, and background work that waits for
 * its cue.
 */
@NullMarked
package io.bloomery.cli.scratch;

import org.jspecify.annotations.NullMarked;
