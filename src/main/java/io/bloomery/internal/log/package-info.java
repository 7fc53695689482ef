/**
 * The write-ahead log: each batch is appended here, within one record, before any reader can see
 * it, so that a memtable can be rebuilt after a crash. {@code docs/log-format.md} specifies the
 * bytes.
 *
 * <p>A record is replayed whole or not at all. Damage that an unfinished write could explain ends
 * the log; damage to bytes that were known to be synced is an error. Each record says how much was
 * synced before it, and a sync mark says so where no write follows.
 *
 * <p>Each memtable has a log, which is deleted after its flush. The next log is created and listed
 * in the manifest before it is needed. So a store has from one log to five, and a clean close
 * leaves one.
 *
 * <p>Read next: {@code io.bloomery.internal.memtable}.
 */
@NullMarked
package io.bloomery.internal.log;

import org.jspecify.annotations.NullMarked;
