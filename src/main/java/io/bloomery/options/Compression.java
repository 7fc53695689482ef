package io.bloomery.options;

/** How the values of new tables are stored. A store reads any mix of them. */
public enum Compression {
  /** Values are stored as they are. */
  NONE,

  /**
   * Each value is packed on its own with LZ4, against a dictionary that is sampled from the values
   * of its table. A get unpacks only its own value. A value that would not shrink by an eighth is
   * stored as it is.
   */
  LZ4
}
