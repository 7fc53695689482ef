package io.bloomery.map;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.rig.UserModule;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A record of a named module works where reflection may reach it, and says what to add if not. */
class RecordInAModuleTest {
  private static final String PROGRAM =
      """
      package app;
      import io.bloomery.map.Codec;

      public class Main {
        MODIFIER record Id(String name, long number) {}

        public static void main(String[] arguments) {
          try {
            Codec<Id> ids = Codec.record(Id.class);
            System.out.println(ids.decode(ids.encode(new Id("ada", -1))));
          } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
          }
        }
      }
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "public  | exports app;              | Id[name=ada, number=-1]",
        "private | opens app to io.bloomery; | Id[name=ada, number=-1]",
        "private | exports app;              | app.Main$Id is out of reach: add \"opens app to io.bloomery;\" to the module app"
      })
  void aRecordIsUsedOrRefusedWithAdvice(
      String modifier, String directive, String output, @TempDir Path app) throws Exception {
    String path = UserModule.compile(app, directive, PROGRAM.replace("MODIFIER", modifier));
    assertThat(UserModule.run(List.of("--limit-modules", "app", "-p", path, "-m", "app/app.Main")))
        .containsExactly(output);
  }
}
