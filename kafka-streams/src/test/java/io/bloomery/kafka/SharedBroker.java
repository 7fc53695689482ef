package io.bloomery.kafka;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** Gives a test's constructor the one broker of this run, which JUnit stops at the end. */
final class SharedBroker extends TypeBasedParameterResolver<Broker> {
  private record Running(Broker broker, Path folder) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      broker.close();
      Utils.delete(folder.toFile());
    }
  }

  @Override
  public Broker resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .getOrComputeIfAbsent(Running.class, type -> start(), Running.class)
        .broker;
  }

  private static Running start() {
    try {
      Path folder = Files.createTempDirectory("broker");
      return new Running(new Broker(folder, true), folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
