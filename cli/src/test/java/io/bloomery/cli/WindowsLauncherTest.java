package io.bloomery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of {@code bloomery.cmd}, beside a jar that points at the classes under test. */
@EnabledOnOs(value = OS.WINDOWS, disabledReason = "needs cmd.exe")
class WindowsLauncherTest {
  @TempDir Path temp;
  private Path project;

  @BeforeEach
  void makeAProject() throws IOException {
    project = Files.createDirectories(temp.resolve("my projét/target")).getParent();
    Files.copy(Path.of("bloomery.cmd"), project.resolve("bloomery.cmd"));
    LauncherTest.writeJar(project.resolve("target/bloomery-cli.jar"));
  }

  @Test
  void keysValuesAndPathsArriveAsTyped() throws Exception {
    assertThat(launch("put \"kho dữ liệu\" khóa-ệ \"a  & b?\"", Map.of()))
        .isEqualTo(new Outcome(0, "", ""));
    assertThat(launch("put \"kho dữ liệu\" * x=1,2", Map.of()).status()).isZero();
    assertThat(Outcome.run("scan", project.resolve("kho dữ liệu")).out())
        .isEqualTo("*\tx=1,2\nkhóa-ệ\ta  & b?\n");
    assertThat(launch("get \"kho dữ liệu\" ệ", Map.of()))
        .isEqualTo(new Outcome(1, "", "bloomery: not found: ệ\n"));
  }

  @Test
  void buildsAMissingJar() throws Exception {
    Files.move(project.resolve("target/bloomery-cli.jar"), project.resolve("built.jar"));
    Files.writeString(project.resolve("mvn.cmd"), "@copy built.jar target\\bloomery-cli.jar\r\n");
    assertThat(launch("--version", Map.of()).out()).startsWith("bloomery ");
  }

  @Test
  void itsOwnFailuresNeverLookLikeAMissingKey() throws Exception {
    assertFails(Map.of("JAVA_HOME", "nowhere"), "JAVA_HOME is");
    assertFails(Map.of("JAVA_OPTS", "-Xnonsense"), "JAVA_OPTS");
    Files.delete(project.resolve("target/bloomery-cli.jar"));
    Files.writeString(
        project.resolve("mvn.cmd"), "@echo half>target\\bloomery-cli.jar\r\n@exit /b 1\r\n");
    assertFails(Map.of(), "the build failed");
    assertThat(project.resolve("target")).isEmptyDirectory();
  }

  private void assertFails(Map<String, String> environment, String cause) throws Exception {
    Outcome outcome = launch("--version", environment);
    assertThat(outcome.err()).contains(cause);
    assertThat(outcome.status()).isEqualTo(2);
  }

  /** The line goes through the environment, so that Java adds no quotes of its own. */
  private Outcome launch(String arguments, Map<String, String> environment) throws Exception {

    ProcessBuilder cmd =
        new ProcessBuilder("cmd", "/c", "bloomery.cmd", "%TYPED%").directory(project.toFile());
    cmd.environment()
        .keySet()
        .removeAll(List.of("JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    cmd.environment().put("JAVA_HOME", System.getProperty("java.home"));
    cmd.environment().put("TYPED", arguments);
    cmd.environment().putAll(environment);
    Process process = cmd.start();
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    process.inputReader(UTF_8).transferTo(out);
    process.errorReader(UTF_8).transferTo(err);
    return new Outcome(process.waitFor(), out.toString(), err.toString());
  }
}
