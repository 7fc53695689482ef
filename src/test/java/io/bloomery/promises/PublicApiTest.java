package io.bloomery.promises;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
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
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A program written against a release keeps working in every later one. */
class PublicApiTest {
  @Test
  void nothingThatWasReleasedHasGone() throws IOException {
    Set<String> api = new TreeSet<>();
    for (Class<?> type : exportedTypes()) {
      String name = type.getCanonicalName();
      api.add(name + (type.isInterface() ? " is an interface" : " is a class"));
      parentsOf(type)
          .filter(parent -> parent != Object.class && Modifier.isPublic(parent.getModifiers()))
          .forEach(parent -> api.add(name + " is a " + parent.getName()));
      Stream.of(type.getConstructors())
          .forEach(constructor -> api.add(name + ".new" + signature(constructor)));
      for (Field field : type.getFields()) {
        api.add(name + "." + field.getName() + ": " + field.getGenericType().getTypeName());
      }
      for (Method method : type.getMethods()) {
        if (method.getDeclaringClass().getName().startsWith("io.bloomery")
            && !overridesObject(method)) {
          String kind = Modifier.isStatic(method.getModifiers()) ? "static " : "";
          api.add(
              name
                  + "."
                  + method.getName()
                  + signature(method)
                  + ": "
                  + kind
                  + method.getGenericReturnType().getTypeName());
        }
      }
    }
    assertThat(api).noneMatch(line -> line.contains(".internal."));
    ApiRecord.check("api.txt", api);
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

  private static Stream<Class<?>> parentsOf(Class<?> type) {
    return Stream.concat(
        Stream.ofNullable(type.getSuperclass()),
        Stream.of(type.getInterfaces())
            .flatMap(parent -> Stream.concat(Stream.of(parent), parentsOf(parent))));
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
