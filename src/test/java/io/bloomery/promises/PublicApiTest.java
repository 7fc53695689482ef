package io.bloomery.promises;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.bloomery.rig.Fixtures;
import io.bloomery.stats.Stats;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A program that follows a release's manual keeps working. testdata/api.txt has the signatures
 * behind the names that a manual has shown, and the rest of the API may change.
 */
class PublicApiTest {
  private static final Path RECORD = Path.of("testdata/api.txt");
  private static final Pattern CODE = Pattern.compile("```.*?```|`[^`]+`", Pattern.DOTALL);

  /** One line of the record, and the words by which a manual would show it. */
  private record Member(String line, String shownAs) {}

  @Test
  void whatAManualHasShownIsStillThere() throws IOException {
    String manual = codeInTheManual();
    Set<String> offered = new TreeSet<>();
    Set<String> shown = new TreeSet<>();
    for (Class<?> type : exportedTypes()) {
      // The manual hands results over whole, and names metrics and JSON after their methods.
      boolean isResult = type.getPackageName().equals(Stats.class.getPackageName());
      List<Member> members = membersOf(type);
      List<String> lines =
          members.stream()
              .filter(member -> isResult || shows(manual, member.shownAs))
              .map(Member::line)
              .toList();
      members.forEach(member -> offered.add(member.line));
      offered.addAll(kindOf(type, any -> true));
      shown.addAll(lines);
      if (!lines.isEmpty() || shows(manual, type.getSimpleName())) {
        // The parents of the JDK's types are its own promise, and a later JDK may add some.
        shown.addAll(kindOf(type, PublicApiTest::isOurs));
      }
    }
    assertThat(offered).noneMatch(line -> line.contains(".internal."));

    Set<String> recorded = new TreeSet<>(Files.readAllLines(RECORD));
    assertThat(recorded)
        .as("shown by a manual; a break needs its upgrade step in CHANGELOG.md")
        .isSubsetOf(offered);
    if (Boolean.getBoolean("bloomery.record")) {
      recorded.addAll(shown);
      Files.write(RECORD, recorded);
    }
    assertThat(shown)
        .as("new in the manual; to promise it, run with -Dbloomery.record=true")
        .isSubsetOf(recorded);
  }

  private static String codeInTheManual() throws IOException {
    StringBuilder text = new StringBuilder(Files.readString(Path.of("README.md")));
    for (Path page : Fixtures.files(Path.of("docs"), ".md")) {
      text.append(Files.readString(page));
    }
    return CODE.matcher(text).results().map(MatchResult::group).collect(Collectors.joining(" "));
  }

  private static boolean shows(String manual, String words) {
    return Pattern.compile("\\b" + words + "\\b").matcher(manual).find();
  }

  private static List<String> kindOf(Class<?> type, Predicate<Class<?>> isFollowed) {
    String name = type.getCanonicalName();
    return Stream.concat(
            Stream.of(name + (type.isInterface() ? " is an interface" : " is a class")),
            parentsOf(type, isFollowed)
                .filter(
                    parent -> parent != Object.class && Modifier.isPublic(parent.getModifiers()))
                .map(parent -> name + " is a " + parent.getName()))
        .toList();
  }

  private static List<Member> membersOf(Class<?> type) {
    String name = type.getCanonicalName();
    List<Member> members = new ArrayList<>();
    for (Executable constructor : type.getConstructors()) {
      members.add(
          new Member(name + ".new" + signature(constructor), "new " + type.getSimpleName()));
    }
    for (Field field : type.getFields()) {
      String line = name + "." + field.getName() + ": " + field.getGenericType().getTypeName();
      members.add(new Member(line, field.getName()));
    }
    for (Method method : type.getMethods()) {
      if (isOurs(method.getDeclaringClass()) && !overridesObject(method)) {
        String line =
            "%s.%s%s: %s%s"
                .formatted(
                    name,
                    method.getName(),
                    signature(method),
                    Modifier.isStatic(method.getModifiers()) ? "static " : "",
                    method.getGenericReturnType().getTypeName());
        members.add(new Member(line, method.getName()));
      }
    }
    return members;
  }

  private static List<Class<?>> exportedTypes() throws IOException {
    ModuleDescriptor module =
        ModuleDescriptor.read(
            ByteBuffer.wrap(Files.readAllBytes(Path.of("target/classes/module-info.class"))));
    List<String> packages =
        module.exports().stream().map(ModuleDescriptor.Exports::source).toList();
    return new ClassFileImporter()
        .importPath("target/classes").stream()
            .filter(type -> packages.contains(type.getPackageName()))
            .<Class<?>>map(JavaClass::reflect)
            .filter(
                type ->
                    Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getEnclosingClass)
                        .allMatch(outer -> Modifier.isPublic(outer.getModifiers())))
            .toList();
  }

  private static Stream<Class<?>> parentsOf(Class<?> type, Predicate<Class<?>> isFollowed) {
    if (!isFollowed.test(type)) {
      return Stream.empty();
    }
    return Stream.concat(
        Stream.ofNullable(type.getSuperclass()),
        Stream.of(type.getInterfaces())
            .flatMap(parent -> Stream.concat(Stream.of(parent), parentsOf(parent, isFollowed))));
  }

  private static boolean isOurs(Class<?> type) {
    return type.getName().startsWith("io.bloomery");
  }

  private static boolean overridesObject(Method method) {
    return Set.of("equals", "hashCode", "toString").contains(method.getName());
  }

  private static String signature(Executable method) {
    String thrown =
        Stream.of(method.getExceptionTypes())
            .map(type -> " throws " + type.getName())
            .collect(Collectors.joining());
    return Stream.of(method.getGenericParameterTypes())
            .map(Type::getTypeName)
            .collect(Collectors.joining(", ", "(", ")"))
        + thrown;
  }
}
