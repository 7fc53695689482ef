package io.bloomery.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.Hashing;
import io.bloomery.Store;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** A user's program in a named module: {@code app/app.Main}. */
public final class UserModule {
  private UserModule() {}

  /** Compiles it in {@code folder}, and returns its class path or module path. */
  public static String compile(Path folder, String directives, String program) throws Exception {
    String library = pathOf(Store.class) + File.pathSeparator + pathOf(Hashing.class);
    Path module = folder.resolve("module-info.java");
    Files.writeString(module, "module app { requires io.bloomery; " + directives + " }");
    Path main = Files.writeString(folder.resolve("Main.java"), program);
    String modules = library + File.pathSeparator + pathOf(Nullable.class);
    String[] arguments = {"-proc:none", "-p", modules, "-d", "" + folder, "" + module, "" + main};
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments);
    assertThat(status).as(errors.toString(UTF_8)).isZero();
    return library + File.pathSeparator + folder;
  }

  private static Path pathOf(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  /** The flags name the program, so the class that follows them is only its first argument. */
  public static List<String> run(List<String> flags, Object... arguments) throws Exception {
    List<String> all = new ArrayList<>(List.of("-cp", ""));
    all.addAll(flags);
    try (ChildJvm child = ChildJvm.withFlags(all, UserModule.class, arguments)) {
      return child.finish();
    }
  }
}
