package io.bloomery.docs;

import static io.bloomery.rig.Fixtures.fill;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.RealFiles;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's recipe against Micrometer. */
class MicrometerTest {
  private static final Pattern RECIPE =
      Pattern.compile("```java title=\"Micrometer\"\n(.*?)```", Pattern.DOTALL);
  private static final String FRAME =
      """
      import io.bloomery.*;
      import io.bloomery.stats.*;
      import io.micrometer.core.instrument.*;
      import java.util.*;
      import java.util.function.*;

      public class Recipe { public BODY }
      """;

  private static Method recipe;

  @TempDir Path folder;
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final Logger log = Logger.getLogger(MeterRegistry.class.getName());
  private final List<String> warnings = new ArrayList<>();

  @BeforeAll
  static void compile(@TempDir Path classes) throws Exception {
    Matcher block = RECIPE.matcher(Files.readString(Path.of("docs/monitoring.md")));
    assertThat(block.find()).isTrue();
    try (URLClassLoader loader =
        Examples.compile(classes, "Recipe", FRAME.replace("BODY", block.group(1)))) {
      recipe =
          loader
              .loadClass("Recipe")
              .getMethod("watch", Store.class, String.class, MeterRegistry.class);
    }
  }

  @BeforeEach
  void collectWarnings() {
    log.setFilter(record -> !warnings.add(record.getMessage()));
  }

  @AfterEach
  void stopCollecting() {
    log.setFilter(null);
  }

  private Store open(String name) {
    return RealFiles.openUnsynced(folder.resolve(name), Fixtures.manual());
  }

  private List<?> watch(Store store, String name) throws ReflectiveOperationException {
    return (List<?>) recipe.invoke(null, store, name, registry);
  }

  private double writes(String name) {
    return registry.get("bloomery.writes").tag("store", name).functionCounter().count();
  }

  private double tables(String name) {
    return registry.get("bloomery.tables").tag("store", name).gauge().value();
  }

  @Test
  void twoStoresShareARegistryAndAScrapeAfterTheCloseIsQuiet() throws Exception {
    Store orders = open("orders");
    try (orders;
        Store payments = open("payments")) {
      watch(orders, "orders");
      watch(payments, "payments");
      fill(orders, 0, 3, 1);
      orders.flush();
      assertThat(List.of(writes("orders"), tables("orders"))).containsExactly(3.0, 1.0);
      assertThat(List.of(writes("payments"), tables("payments"))).containsExactly(0.0, 0.0);
      fill(orders, 3, 5, 1);
    }
    // A gauge warns of a function that throws, and gives NaN.
    assertThat(registry.getMeters())
        .hasSize(2 * orders.stats().asMap().size())
        .allSatisfy(meter -> assertThat(meter.measure().iterator().next().getValue()).isNotNaN());
    assertThat(List.of(writes("orders"), tables("orders"))).containsExactly(5.0, 0.0);
    assertThat(warnings).isEmpty();
    assertThat(orders.stats().writes()).isEqualTo(5);
  }

  @Test
  void aReopenedStoreTakesTheNameOnceTheOldMetersAreRemoved() throws Exception {
    List<?> meters;
    try (Store store = open("orders")) {
      meters = watch(store, "orders");
      fill(store, 0, 3, 1);
    }
    try (Store store = open("orders")) {
      meters.forEach(meter -> registry.remove((Meter) meter));
      watch(store, "orders");
      fill(store, 0, 1, 1);
      assertThat(writes("orders")).isEqualTo(1);
      assertThat(warnings).isEmpty();

      watch(store, "orders");
      assertThat(warnings).as("without the removal").isNotEmpty();
    }
  }
}
