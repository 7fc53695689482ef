package io.bloomery.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Console;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;

/**
 * Files and pipes get UTF-8 on every system. A console gets its own encoding, and a character that
 * it lacks is spelled out in hex, where Java would print a question mark.
 */
public final class ConsoleText {
  private ConsoleText() {}

  /** Returns the encoding for {@code stream}, which is "stdout" or "stderr". */
  public static Charset encodingOf(String stream) {
    // Java 17 sets this for a console alone. Later versions have only System.console() to tell.
    String name = System.getProperty("sun." + stream + ".encoding");
    if (name != null) {
      return Charset.isSupported(name) ? Charset.forName(name) : UTF_8;
    }
    return isInteractive() ? requireNonNull(System.console()).charset() : UTF_8;
  }

  /** Returns whether somebody types the standard input, and sees the output. */
  @SuppressWarnings("SystemConsoleNull") // A console that is no terminal is handled too.
  public static boolean isInteractive() {
    Console console = System.console();
    return console != null && isTerminal(console);
  }

  /** Java 22 to 24 also have a console where the output is a file, and this method to say so. */
  private static boolean isTerminal(Console console) {
    try {
      return (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException e) {
      return true;
    }
  }

  /** Returns a writer whose lines end in a line feed, so that output is the same everywhere. */
  static PrintWriter writer(OutputStream stream, Charset encoding, boolean flushesLines) {
    CharsetEncoder encoder = encoding.newEncoder();
    return new PrintWriter(stream, false, encoding) {
      @Override
      public void write(String text, int offset, int length) {
        String part = text.substring(offset, offset + length);
        String shown = encoding.equals(UTF_8) ? part : Escaping.within(encoder, part);
        super.write(shown, 0, shown.length());
      }

      @Override
      public void write(char[] text, int offset, int length) {
        write(new String(text, offset, length));
      }

      @Override
      public void println() {
        write('\n');
        if (flushesLines) {
          flush();
        }
      }
    };
  }
}
