package io.bloomery.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ToolLayersTest {
  private static final String ROOT = "io.bloomery.cli";

  /** From the bottom up. The empty name is the package of {@link Main}. */
  private static final List<List<String>> FLOORS =
      List.of(
          List.of(".text"),
          List.of(".flags", ".input", ".scratch"),
          List.of(".data", ".admin", ".inspect"),
          List.of(".measure", ".shell"),
          List.of(".report"),
          List.of(".lesson"),
          List.of(""));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages(ROOT);

  @Test
  void everyPackageIsOnAFloor() {
    classes().should().resideInAnyPackage(packagesFrom(0).toArray(String[]::new)).check(CLASSES);
  }

  @Test
  void importsGoDownAndNeverUpOrSideways() {
    for (int floor = 0; floor < FLOORS.size() - 1; floor++) {
      for (String name : FLOORS.get(floor)) {
        String own = ROOT + name;
        noClasses()
            .that()
            .resideInAPackage(own)
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(
                packagesFrom(floor).filter(other -> !other.equals(own)).toArray(String[]::new))
            .check(CLASSES);
      }
    }
  }

  /** Returns the packages of a floor and of those above it. */
  private static Stream<String> packagesFrom(int floor) {
    return FLOORS.stream().skip(floor).flatMap(List::stream).map(name -> ROOT + name);
  }
}
