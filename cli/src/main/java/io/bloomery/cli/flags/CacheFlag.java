package io.bloomery.cli.flags;

import picocli.CommandLine.Option;

/** The flag of the commands that measure reads. */
public final class CacheFlag {
  @Option(
      names = "--cache",
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description = "The block cache of each pass, such as 32M. Default: 0, for none.")
  long bytes;

  public long bytes() {
    return bytes;
  }
}
