package io.bloomery.options;

/** How tables are read. The files are the same in every mode, so it may change at any open. */
public enum ReadMode {
  /** One read call for each block that is not in the block cache. The default. */
  POSITIONAL,

  /**
   * As {@link #POSITIONAL}, with the operating system's cache bypassed, so that a block read is a
   * device read. The file system must support direct I/O, in blocks of at most 128 KiB. An open on
   * Windows refuses this mode. On macOS, pages that were cached earlier are still used. Scans are
   * slow, since they too read one block at a time. A modular program needs {@code --add-modules
   * jdk.unsupported}.
   */
  DIRECT,

  /**
   * Tables are mapped into memory, so that a read from the operating system's cache needs no system
   * call. This needs the optional Chronicle Bytes library and three JVM flags; an open without them
   * fails, and says what to add. No other mode loads Chronicle.
   *
   * <p>The first use of this mode takes about half a second, starts a thread of Chronicle's that no
   * close ends, and loads any {@code system.properties} file near the working directory. If the
   * device fails under a mapping, or another program shortens the file, the read throws {@code
   * CorruptionException}.
   */
  MAPPED
}
