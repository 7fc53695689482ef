package io.bloomery.options;

/** How tables are read. The files are the same in every mode, so it may change at any open. */
public enum ReadMode {
  /** One read call for each block that is not in the block cache. The default. */
  POSITIONAL,

  /**
   * As {@link #POSITIONAL}, with the operating system's cache bypassed, so that a block read is a
   * device read. The file system must support direct I/O, in blocks of at most 128 KiB. An open on
   * Windows refuses this mode.
   */
  DIRECT,

  /**
   * Tables are mapped into memory, so that a read from the operating system's cache needs no system
   * call. This needs the optional Chronicle Bytes library and three JVM flags; an open without them
   * fails, and says what to add.
   */
  MAPPED
}
