package io.bloomery;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LayersTest {
  private static final String ROOT = "io.bloomery";

  /** From the bottom up. The empty name is the root package. */
  private static final List<List<String>> FLOORS =
      List.of(
          List.of(".error"),
          List.of(".internal.base"),
          List.of(".options", ".stats", ".internal.compression"),
          List.of(
              ".internal.disk",
              ".internal.filter",
              ".internal.range",
              ".internal.entry",
              ".internal.cache"),
          List.of(".internal.disk.lock"),
          List.of(".internal.disk.local"),
          List.of(".internal.table", ".internal.memtable", ".internal.log", ".filter"),
          List.of(".internal.version"),
          List.of(".internal.budget", ".internal.metrics"),
          List.of(".internal.read"),
          List.of(".internal.compaction"),
          List.of(".internal.write"),
          List.of(".internal.schedule"),
          List.of(".internal.transaction"),
          List.of(".internal.recovery"),
          List.of(".internal.admin"),
          List.of(".internal.engine"),
          List.of(""),
          List.of(".map"));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages(ROOT);

  @Test
  void importsGoDownAndNeverUpOrSideways() {
    List<String> violations = new ArrayList<>();
    for (JavaClass origin : CLASSES) {
      String from = layerOf(origin);
      for (Dependency dependency : origin.getDirectDependenciesFromSelf()) {
        JavaClass target = dependency.getTargetClass();
        if (target.getPackageName().startsWith(ROOT)
            && !layerOf(target).equals(from)
            && floorOf(layerOf(target)) >= floorOf(from)) {
          violations.add(dependency.getDescription());
        }
      }
    }
    assertThat(CLASSES).hasSizeGreaterThan(50);
    assertThat(violations).isEmpty();
  }

  @Test
  void mapsAreBuiltOnThePublicApiAlone() {
    noClasses()
        .that()
        .resideInAPackage(ROOT + ".map")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(ROOT + ".internal..")
        .check(CLASSES);
  }

  @Test
  void thePackagesHaveNoCycle() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void onlyTheDiskPackageTouchesFiles() {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + ".internal.disk..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.nio\\.file\\.Files|java\\.nio\\.channels\\..*|java\\.io\\.\\w*File\\w*")
        .check(CLASSES);
  }

  @Test
  void everyPackageSaysWhatItIsFor() {
    for (JavaClass type : CLASSES) {
      assertThat(
              Path.of(
                  "src/main/java", type.getPackageName().replace('.', '/'), "package-info.java"))
          .exists();
    }
  }

  private static String layerOf(JavaClass type) {
    return type.getPackageName().substring(ROOT.length());
  }

  private static int floorOf(String layer) {
    return IntStream.range(0, FLOORS.size())
        .filter(floor -> FLOORS.get(floor).contains(layer))
        .findFirst()
        .orElseThrow(() -> new AssertionError(ROOT + layer + " is on no floor"));
  }
}
