package io.bloomery.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.StoreSupplier;
import org.apache.kafka.streams.state.internals.WrappedStateStore;
import org.junit.jupiter.api.Test;

/** The build runs this on each version, and says which in a property. */
class KafkaVersionTest {
  private static final String VERSION = System.getProperty("kafka.version");

  @Test
  void theVersionUnderTestIsTheOneOnTheClassPath() {
    assertThat(StateStore.class.getProtectionDomain().getCodeSource().getLocation().toString())
        .endsWith("kafka-streams-" + VERSION + ".jar");
  }

  @Test
  void headersWorkOrTheVersionIsNamed() {
    Duration day = Duration.ofDays(1);
    List<Supplier<StoreSupplier<?>>> kinds =
        List.of(
            () -> BloomeryStores.timestampedKeyValueStoreWithHeaders("rows"),
            () -> BloomeryStores.timestampedWindowStoreWithHeaders("rows", day, day, false),
            () -> BloomeryStores.sessionStoreWithHeaders("rows", day));
    for (Supplier<StoreSupplier<?>> kind : kinds) {
      if (VERSION.compareTo("4.3") < 0) {
        assertThatThrownBy(kind::get)
            .isInstanceOf(StreamsException.class)
            .hasMessageContainingAll("4.3 or later", VERSION);
      } else {
        assertThat(WrappedStateStore.isHeadersAware(kind.get().get())).isTrue();
      }
    }
  }

  @Test
  void aVersionThatIsTooOldIsNamedAtTheStart() throws Exception {
    List<String> entries = new ArrayList<>(List.of(System.getProperty("kafka.tooOld")));
    ClassPaths.withoutRocksDb().stream()
        .filter(entry -> !entry.matches(".*kafka-streams-\\d[^/\\\\]*jar"))
        .forEach(entries::add);
    try (URLClassLoader loader = ClassPaths.loader(entries)) {
      Class<?> stores = loader.loadClass(BloomeryStores.class.getName());
      Class<?> dsl = loader.loadClass(BloomeryDslStoreSuppliers.class.getName());

      assertThatThrownBy(() -> stores.getMethod("keyValueStore", String.class).invoke(null, "rows"))
          .cause()
          .hasMessageContainingAll("3.9 or later", "3.8.1");
      assertThatThrownBy(
              () ->
                  dsl.getMethod("configure", Map.class)
                      .invoke(dsl.getConstructor().newInstance(), Map.of()))
          .cause()
          .hasMessageContainingAll("3.9 or later", "3.8.1");
    }
  }
}
