package io.bloomery.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.internal.write.WriteController.Decision;
import io.bloomery.internal.write.WriteController.Demand;
import io.bloomery.internal.write.WriteController.DiskSpace;
import io.bloomery.internal.write.WriteController.Go;
import io.bloomery.internal.write.WriteController.Kind;
import io.bloomery.internal.write.WriteController.Memory;
import io.bloomery.internal.write.WriteController.Need;
import io.bloomery.internal.write.WriteController.Refuse;
import io.bloomery.internal.write.WriteController.Runs;
import io.bloomery.internal.write.WriteController.Stop;
import io.bloomery.rig.ScriptFigures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the cases in {@code testdata/controller.txt}. Each is a title, a write with the store's
 * state, and the answer.
 *
 * <pre>
 * # A full memtable is frozen
 * put active=16M
 * => stop: new memtable
 * </pre>
 *
 * The state names only what differs from an empty store on a large disk, whose memtables take 16
 * MiB. A write has 100 bytes, and takes 400 of the disk. A line "tried merge" says that the writer
 * has done all it can for that need.
 */
class WriteControllerTest {
  private static final long LARGE = 1L << 40;

  static List<String> scripts() throws IOException {
    return List.of(
        Files.readString(Path.of("testdata/controller.txt")).strip().split("\\R\\R", -1));
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void givesTheAnswerThatTheScriptNames(String script) {
    List<String> lines = script.lines().toList();
    ScriptFigures state = new ScriptFigures(lines.get(1));
    Set<Need> tried =
        lines.subList(2, lines.size() - 1).stream()
            .map(line -> Need.valueOf(constant(line.replaceFirst("^tried ", ""))))
            .collect(Collectors.toSet());
    long frozenBytes = state.take("frozen", 0);
    Decision decision =
        new WriteController(16 << 20)
            .decide(
                new Demand(
                    Kind.valueOf(constant(lines.get(1).split(" ", -1)[0])),
                    state.take("bytes", 100),
                    400),
                new Memory(
                    state.take("active", 0),
                    frozenBytes,
                    (int) state.take("frozenCount", Long.signum(frozenBytes)),
                    state.take("spareLog", 1) == 1,
                    state.take("flushing", 0) == 1,
                    state.take("sharedLeft", LARGE)),
                new Runs(
                    (int) state.take("runs", 0),
                    (int) state.take("inherited", 0),
                    state.take("merging", 0) == 1),
                new DiskSpace(
                    new DiskReserve.Space(
                        state.take("forShrinks", LARGE),
                        state.take("forDeletes", LARGE),
                        state.take("forPuts", LARGE),
                        0),
                    1 << 20,
                    state.take("snapshot", 0) == 1),
                tried);
    state.checkAllTaken();
    assertThat("=> " + describe(decision)).as(lines.get(0)).isEqualTo(lines.get(lines.size() - 1));
  }

  private static String constant(String words) {
    return words.toUpperCase(Locale.ROOT).replace(' ', '_');
  }

  private static String describe(Decision decision) {
    if (decision instanceof Go go) {
      return go.delayNanos() == 0 ? "go" : "delay: " + go.delayNanos() + " ns";
    }
    String answer =
        decision instanceof Stop stop
            ? "stop: " + stop.need()
            : "refuse: " + ((Refuse) decision).need();
    return answer.toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
