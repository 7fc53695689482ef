package io.bloomery;

import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.engine.ToolDoor;
import io.bloomery.options.Options;
import java.nio.file.Path;

/** Lets tests in other packages open a store on a disk and a timer of their own. */
public final class StoreBridge {
  private StoreBridge() {}

  public static Store open(Path folder, Options options, Environment environment) {
    return ToolDoor.open(Store.class, folder, options, environment);
  }
}
