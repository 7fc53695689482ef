package io.bloomery.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;

/** The standard streams: results go to standard output, and all else to standard error. */
public final class Terminal {
  private static final int BAR_WIDTH = 24;
  private static final long NANOS_BETWEEN_BARS = 100_000_000;

  /** The reader of the output has gone, as {@code head} does. That is no error. */
  public static final class ClosedPipeException extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** What a line means, which a terminal shows by its colour. */
  public enum Tone {
    PLAIN(""),
    STRONG("1"),
    QUIET("2"),
    GOOD("32"),
    COSTLY("33");

    private final String code;

    Tone(String code) {
      this.code = code;
    }
  }

  private final InputStream in;
  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean isUtf8;
  private final boolean hasColour;
  private final boolean showsProgress;
  private long lastBarNanos = System.nanoTime();
  private boolean isBarShown;

  /** A stream to write to, and the encoding that its reader expects. */
  public record Output(OutputStream stream, Charset encoding) {}

  /** Writes UTF-8. */
  public Terminal(
      InputStream in,
      OutputStream out,
      OutputStream err,
      boolean hasColour,
      boolean showsProgress) {
    this(in, new Output(out, UTF_8), new Output(err, UTF_8), hasColour, showsProgress);
  }

  public Terminal(
      InputStream in, Output out, Output err, boolean hasColour, boolean showsProgress) {
    this.in = in;
    this.out = ConsoleText.writer(failingFast(out.stream), out.encoding, false);
    this.err = ConsoleText.writer(err.stream, err.encoding, true);
    this.isUtf8 = out.encoding.equals(UTF_8);
    this.hasColour = hasColour;
    this.showsProgress = showsProgress;
  }

  /** A PrintWriter swallows I/O errors, and a scan would run on long after its reader had gone. */
  private static OutputStream failingFast(OutputStream stream) {
    return new FilterOutputStream(stream) {
      @Override
      public void write(byte[] bytes, int offset, int length) {
        try {
          stream.write(bytes, offset, length);
        } catch (IOException e) {

          throw ToolException.cannot("write to standard output", e);
        }
      }
    };
  }

  public InputStream in() {
    return in;
  }

  public Ansi ansi() {
    return hasColour ? Ansi.ON : Ansi.OFF;
  }

  /** Returns standard output, for text that holds nothing of the user's or is escaped already. */
  public PrintWriter rawWriter() {
    return out;
  }

  /** Prints one line of the result. */
  public void print(String line) {
    print(Tone.PLAIN, line);
  }

  public void print(Tone tone, String line) {
    clearProgress();
    String text = Escaping.line(line);
    out.println(
        hasColour && tone != Tone.PLAIN ? "\u001b[" + tone.code + "m" + text + "\u001b[0m" : text);
  }

  public void print(List<String> lines) {
    lines.forEach(this::print);
  }

  void printJson(Map<String, @Nullable Object> fields) {
    clearProgress();
    JsonLine.write(fields, out, !isUtf8);
    out.println();
  }

  /** Prints two fields with a tab between them, and none inside them. */
  public void printPair(String first, String second) {
    out.println(Escaping.line(first) + "\t" + Escaping.line(second));
  }

  /** Prints a stored value, with its tabs and line feeds. */
  public void printValue(byte[] value) {
    out.println(Escaping.lines(value));
  }

  /** Prints one line on standard error. */
  public void note(String message) {
    clearProgress();
    err.println("bloomery: " + Escaping.line(message));
  }

  public void noteStackTrace(Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    trace.toString().lines().forEach(line -> err.println(Escaping.line(line.replace("\t", "  "))));
  }

  /** Redraws the progress line, if there is one. A share of NaN is unknown, and has no bar. */
  public void progress(double share, String done) {
    if (showsProgress && System.nanoTime() - lastBarNanos >= NANOS_BETWEEN_BARS) {
      lastBarNanos = System.nanoTime();
      isBarShown = true;
      int filled = (int) (Math.min(1, share) * BAR_WIDTH);
      String bar =
          Double.isNaN(share) ? "" : "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled) + " ";
      err.print("\r" + bar + done + "\u001b[K");
      err.flush();
    }
  }

  private void clearProgress() {
    if (isBarShown) {
      isBarShown = false;
      err.print("\r\u001b[K");
      err.flush();
    }
  }

  /** Sends what is buffered. */
  public void finish() {
    clearProgress();
    out.flush();
  }
}
