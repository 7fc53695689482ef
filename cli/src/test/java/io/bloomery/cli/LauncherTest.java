package io.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Runs a copy of the launcher in a project of its own. In place of Maven, a script supplies a jar
 * that points at the classes under test.
 */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs a POSIX shell")
class LauncherTest {
  /** A file in each place that the jar is built from. */
  private static final List<String> SOURCES =
      List.of(
          "pom-all.xml",
          "pom.xml",
          "src/main/Store.java",
          "cli/pom.xml",
          "cli/src/main/Main.java",
          "cli/src/assembly/cli.xml");

  @TempDir Path temp;
  private Path project;

  @BeforeEach
  void makeAProject() throws IOException {
    project = temp.resolve("my project");
    for (String source : SOURCES) {
      Path file = project.resolve(source);
      Files.createDirectories(file.getParent());
      Files.createFile(file);
    }
    Files.copy(
        Path.of("bloomery"), project.resolve("bloomery"), StandardCopyOption.COPY_ATTRIBUTES);
    Files.createDirectory(temp.resolve("bin"));
    Files.createSymbolicLink(temp.resolve("bin/bloomery"), Path.of("../my project/bloomery"));
    writeJar(project.resolve("built.jar"));
    writeMaven(
        "echo from maven; cat >/dev/null; mkdir -p target; cp built.jar target/bloomery-cli.jar");
  }

  @Test
  void buildsOnlyWhenTheJarIsMissingOrStale() throws Exception {
    Outcome first = shell("echo key | bloomery load store -");
    assertThat(first.out()).isEqualTo("Loaded 1 row into store\n");
    assertThat(first.err()).contains("building", "from maven");
    assertThat(temp.resolve("store")).isDirectory();
    assertThat(shell("bloomery get store other"))
        .isEqualTo(new Outcome(1, "", "bloomery: not found: other\n"));
    Files.setLastModifiedTime(project.resolve("target/bloomery-cli.jar"), FileTime.fromMillis(0));
    assertThat(shell("bloomery --version").err()).contains("from maven");
  }

  @ParameterizedTest
  @FieldSource("SOURCES")
  void buildsAgainAfterAChangeTo(String source) throws Exception {
    assertThat(shell("bloomery --version").err()).contains("from maven");
    Files.setLastModifiedTime(
        project.resolve(source), FileTime.from(Instant.now().plusSeconds(60)));
    assertThat(shell("bloomery --version").err()).contains("from maven");
  }

  @Test
  void accentsSurviveAnAsciiLocale() throws Exception {
    Outcome put = shell("LC_ALL=C bloomery put store \"$(printf 'caf\\303\\251')\" 'a  *'");
    assertThat(put.status()).as(put.err()).isZero();
    assertThat(Outcome.run("get", temp.resolve("store"), "café").out()).isEqualTo("a  *\n");
  }

  @Test
  void theDemoLeavesNothingBehind() throws Exception {
    Path scratch = Files.createDirectory(temp.resolve("scratch"));
    String demo = "seq 50 | JAVA_OPTS='-Xmx256m -Djava.io.tmpdir=%s' bloomery demo -";
    assertThat(shell(demo.formatted("scratch")).out()).contains("40 keys");
    assertThat(scratch).isEmptyDirectory();
    assertThat(shell(demo.formatted("absent")).err()).contains("cannot create a folder in absent");
  }

  @Test
  void itsOwnFailuresNeverLookLikeAMissingKey() throws Exception {
    shell("JAVA_HOME=nowhere bloomery").failedWith("JAVA_HOME is nowhere");
    String fewTools = "ln -sf $(command -v readlink) $(command -v dirname) bin; PATH=$PWD/bin; ";
    shell(fewTools + "JAVA_HOME= bloomery").failedWith("java was not found");
    Outcome badFlag = shell("JAVA_OPTS=-Xnonsense bloomery");
    assertThat(badFlag.status()).isEqualTo(2);
    assertThat(badFlag.err()).contains("JAVA_OPTS", "-Xnonsense");
    shell("rm -r bin/mvn my*/target; PATH=$PWD/bin; bloomery").failedWith("mvn was not found");
  }

  @Test
  void aFailedBuildLeavesNoJar() throws Exception {
    writeMaven("mkdir target; echo half >target/bloomery-cli.jar; exit 1");
    Outcome launch = shell("bloomery");
    assertThat(launch.status()).isEqualTo(2);
    assertThat(launch.err()).contains("the build failed");
    assertThat(project.resolve("target")).isEmptyDirectory();
  }

  private void writeMaven(String script) throws IOException {
    Path mvn = Files.writeString(temp.resolve("bin/mvn"), "#!/bin/sh\n" + script + "\n");
    assertThat(mvn.toFile().setExecutable(true)).isTrue();
  }

  static void writeJar(Path jar) throws IOException {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
    attributes.put(
        Attributes.Name.CLASS_PATH,
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> Path.of(entry).toUri().toString())
            .collect(Collectors.joining(" ")));
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
  }

  private Outcome shell(String command) throws Exception {
    Path out = temp.resolve("out");
    Path err = temp.resolve("err");
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-c", command)
            .directory(temp.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    Map<String, String> environment = shell.environment();
    environment.keySet().removeAll(List.of("JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("PATH", temp.resolve("bin") + ":" + System.getenv("PATH"));
    int status = shell.start().waitFor();
    return new Outcome(status, Files.readString(out), Files.readString(err));
  }
}
