/**
 * Opening a folder: locking it, and rebuilding the store's state from the manifest, the tables and
 * the logs. Start with {@link io.bloomery.internal.recovery.Recovery}. A reader recovers a {@link
 * io.bloomery.internal.recovery.PinnedFolder}, and needs no lock.
 *
 * <p>Nothing is written until all has been read, so a damaged store stays as it was. What is
 * recovered is a prefix of the store's history, in whole batches. Only files that the store can
 * show to be its own are deleted, and the memory that an open needs does not depend on how long the
 * logs are.
 *
 * <p>Read next: {@code io.bloomery.internal.admin}.
 */
@NullMarked
package io.bloomery.internal.recovery;

import org.jspecify.annotations.NullMarked;
