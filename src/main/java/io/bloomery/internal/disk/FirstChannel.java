package io.bloomery.internal.disk;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;

/**
 * Lets the JDK set up its channels while descriptors are free. Java 17 needs two for that, in a
 * static initialiser, and if it finds none then no file channel works again in the whole JVM.
 */
public final class FirstChannel {
  private static final File ANY_FILE = new File("/dev/null");

  private static volatile boolean isMade;

  private FirstChannel() {}

  /** To be called before a channel is opened. It throws during a shortage, and may be repeated. */
  @SuppressWarnings("try") // The spare streams only show that there is room.
  public static void make() throws IOException {
    if (!isMade && ANY_FILE.canRead()) {
      try (FileInputStream first = new FileInputStream(ANY_FILE)) {
        try (FileInputStream spare = new FileInputStream(ANY_FILE);
            FileInputStream another = new FileInputStream(ANY_FILE)) {
          // Closing them leaves the two descriptors that the JDK is about to ask for.
        }
        first.getChannel().close();
      }
    }
    isMade = true;
  }
}
