/**
 * Tables: sorted files that are written once and never changed. A table is a dictionary, data
 * blocks, range deletions, an index, one filter block, properties, a directory of those parts and a
 * footer; {@code sstable-format.md} specifies the bytes. An open table also counts its readers and
 * what they have met, and deletes its file once the store has replaced it.
 *
 * <p>No byte is used before its checksum has been verified. A filter holds every key of its table,
 * deleted and expired ones too, because those must hide older tables' entries. It says nothing of
 * range deletions, so they are asked first.
 *
 * <p>The format has two ways to grow. What a reader can do without goes into a new part after the
 * index, or into a field with a new tag. An older release skips it, and its merges do not copy it.
 * What changes an answer, such as a new kind of entry or filter, needs a feature bit in the tables
 * that use it, so that an older release refuses them.
 *
 * <p>Start with {@link io.bloomery.internal.table.TableWriter}, then {@link
 * io.bloomery.internal.table.Table}. Read next: {@code io.bloomery.internal.version}.
 */
@NullMarked
package io.bloomery.internal.table;

import org.jspecify.annotations.NullMarked;
