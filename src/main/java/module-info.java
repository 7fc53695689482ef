/** Bloomery: an embedded LSM key-value store with one filter block per SSTable. */
module io.bloomery {
  requires com.dynatrace.hash4j;
  requires static transitive org.jspecify;

  // Only for events, which are left out where it is absent.
  requires static jdk.jfr;

  // Only for ReadMode.DIRECT.
  requires static jdk.unsupported;

  // Only for ReadMode.MAPPED.
  requires static chronicle.bytes;
  requires static chronicle.core;

  exports io.bloomery;
  exports io.bloomery.error;
  exports io.bloomery.filter;
  exports io.bloomery.map;
  exports io.bloomery.options;
  exports io.bloomery.stats;

  uses java.lang.System.Logger;
}
