/**
 * Making tables, and choosing which to merge, so that a get has few runs to ask and dead entries
 * give their space back.
 *
 * <p>{@link io.bloomery.internal.compaction.CompactionPicker} says what to merge, by the {@link
 * io.bloomery.internal.compaction.MergeRule}. {@link io.bloomery.internal.compaction.TablePipeline}
 * prunes and writes, and {@link io.bloomery.internal.compaction.Installer} puts the new tables into
 * the tree. None of them ever changes what a reader or a snapshot sees, and none decides when or on
 * which thread it runs.
 *
 * <p>Read next: {@code io.bloomery.internal.write}.
 */
@NullMarked
package io.bloomery.internal.compaction;

import org.jspecify.annotations.NullMarked;
