package io.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.cli.text.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Text on its way in from a Windows command line, and out to a console. */
class TypedTextTest {
  @TempDir Path temp;

  @Test
  void aCommandLineIsSplitAsWindowsProgramsSplitIt() {
    assertThat(TypedArguments.split("  put\t\"my store\" --x=a,b * \"\" "))
        .containsExactly("put", "my store", "--x=a,b", "*", "");
    assertThat(TypedArguments.split("C:\\a\\\\b\\ \"D:\\x y\\\\\" z"))
        .containsExactly("C:\\a\\\\b\\", "D:\\x y\\", "z");
    assertThat(TypedArguments.split("a\\\"b \"say \"\"hi\"\"\" c\\\\\\\"d \"open end"))
        .containsExactly("a\"b", "say \"hi\"", "c\\\"d", "open end");
    assertThat(TypedArguments.split("")).isEmpty();
  }

  @Test
  void aConsoleGetsItsOwnEncodingAndHexForTheRest() {
    Charset console = Charset.forName("IBM850");
    String store = temp.resolve("store").toString();
    Outcome.run("put", store, "key", "khóa-ệ 😀");
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    Terminal.Output output = new Terminal.Output(shown, console);
    Main.run(
        new Terminal(InputStream.nullInputStream(), output, output, false, false),
        "get",
        store,
        "key");
    Main.run(
        new Terminal(InputStream.nullInputStream(), output, output, false, false),
        "get",
        store,
        "é-ệ");
    assertThat(shown.toString(console))
        .isEqualTo(
            "khóa-\\xe1\\xbb\\x87 \\xf0\\x9f\\x98\\x80\nbloomery: not found: é-\\xe1\\xbb\\x87\n");
  }

  @Test
  void aReaderThatLeavesEarlyIsNoError() throws Exception {
    Process scan = scanOfALargeStore().start();
    assertThat(scan.getInputStream().read()).isNotNegative();
    scan.getInputStream().close();
    assertThat(Outcome.errorsOf(scan)).isEmpty();
    assertThat(scan.waitFor()).isZero();
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs /dev/full")
  void aFullDeviceIsAnError() throws Exception {
    Process scan = scanOfALargeStore().redirectOutput(new File("/dev/full")).start();
    assertThat(Outcome.errorsOf(scan)).contains("cannot write to standard output");
    assertThat(scan.waitFor()).isEqualTo(2);
  }

  @Test
  @EnabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "only Windows turns characters into question marks")
  void withoutTheLauncherTextIsKeptOrRefused() throws Exception {
    Path store = temp.resolve("store");
    Process put = tool("put", store.toString(), "khóa-ệ", "x").start();
    String refusal = Outcome.errorsOf(put);
    if (put.waitFor() == 0) {
      assertThat(Outcome.run("get", store, "khóa-ệ").out()).isEqualTo("x\n");
    } else {
      assertThat(refusal).contains("argument 3", "bloomery.cmd");
      assertThat(store).doesNotExist();
    }
  }

  private ProcessBuilder scanOfALargeStore() {
    Path store = temp.resolve("store");
    Outcome.run("put", store, "key", "v".repeat(1 << 20));
    return tool("scan", store.toString());
  }

  private static ProcessBuilder tool(String... arguments) {
    ProcessBuilder tool =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName());
    tool.command().addAll(List.of(arguments));
    tool.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    return tool;
  }
}
