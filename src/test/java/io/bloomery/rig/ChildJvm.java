package io.bloomery.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Another JVM that runs a {@code main} of the tests, and never outlives the test. */
public final class ChildJvm implements AutoCloseable {
  private final Process process;
  private final BufferedReader output;

  /** Starts {@code main}, through the command {@code wrapper} if that is not empty. */
  public ChildJvm(List<String> wrapper, Class<?> main, Object... arguments) throws IOException {
    this(wrapper, List.of(), main, arguments);
  }

  /** As above, with further {@code flags} for the JVM, which may name another class path. */
  public ChildJvm(List<String> wrapper, List<String> flags, Class<?> main, Object... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(flags);
    command.add(main.getName());
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // The JVM announces these in its output.
    builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    process = builder.start();
    output = process.inputReader(UTF_8);
  }

  public static ChildJvm start(Class<?> main, Object... arguments) throws IOException {
    return new ChildJvm(List.of(), main, arguments);
  }

  /** Starts {@code main} with a heap of at most {@code size}, such as {@code 128m}. */
  public static ChildJvm withHeap(String size, Class<?> main, Object... arguments)
      throws IOException {
    return new ChildJvm(List.of(), List.of("-Xmx" + size), main, arguments);
  }

  /** Starts {@code main} in a JVM that has these further flags. */
  public static ChildJvm withFlags(List<String> flags, Class<?> main, Object... arguments)
      throws IOException {
    return new ChildJvm(List.of(), flags, main, arguments);
  }

  /** Returns the child's next line, or null once it has ended. */
  public String readLine() throws IOException {
    return output.readLine();
  }

  /** Sends a line, and returns the line that answers it. */
  public String ask(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    return readLine();
  }

  /** Returns all the lines of a child that must end well. */
  public List<String> finish() throws InterruptedException {
    List<String> lines = output.lines().toList();
    assertThat(process.waitFor()).as("the exit status after %s", lines).isZero();
    return lines;
  }

  /** Sends SIGKILL through the handle, which leaves what the child has printed readable. */
  public void kill() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
