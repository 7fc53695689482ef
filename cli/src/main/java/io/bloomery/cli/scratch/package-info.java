/**
 * What a store needs to be shown to a class: a temporary folder, background work that waits for its
 * cue, and a disk on which it can be killed.
 */
@NullMarked
package io.bloomery.cli.scratch;

import org.jspecify.annotations.NullMarked;
