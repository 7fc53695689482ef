package io.bloomery.cli.text;

/** What the tool tells the shell. */
public final class ExitStatus {
  public static final int DONE = 0;
  public static final int NOT_FOUND = 1;
  public static final int ERROR = 2;

  private ExitStatus() {}
}
