package io.bloomery.options;

/**
 * What a write survives once it has returned. With either choice, a store recovers to a prefix of
 * its history: whole batches, in order, with no holes.
 */
public enum Durability {
  /**
   * The write is in the operating system's hands, and survives a killed process. The log is synced
   * in the background once a second, so a power loss takes about the last second of writes, plus
   * those made while the device does two syncs. No put waits for that sync, a busy executor does
   * not delay it, and an idle store syncs nothing.
   */
  BUFFERED,

  /**
   * The write is on the device, and survives a power loss. No reader sees it before then. Writers
   * that arrive together share one sync.
   */
  SYNCED
}
