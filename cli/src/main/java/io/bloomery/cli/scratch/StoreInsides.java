package io.bloomery.cli.scratch;

import io.bloomery.Store;
import io.bloomery.internal.engine.Engine;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.Options;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.file.Path;

/**
 * Reaches a store's engine by reflection. A method for this would be part of the library's API for
 * good.
 */
public final class StoreInsides {
  private StoreInsides() {}

  public static Engine engineOf(Store store) {
    try {
      Field engine = Store.class.getDeclaredField("engine");
      engine.setAccessible(true);
      return (Engine) engine.get(store);
    } catch (ReflectiveOperationException e) {
      throw misfit(e);
    }
  }

  static Store open(Path folder, Options options, Environment environment) {
    try {
      Constructor<Store> around = Store.class.getDeclaredConstructor(Engine.class);
      around.setAccessible(true);
      return around.newInstance(Engine.open(folder, options, environment));
    } catch (ReflectiveOperationException e) {
      throw misfit(e);
    }
  }

  private static LinkageError misfit(ReflectiveOperationException cause) {
    return new LinkageError("the tool does not fit this library", cause);
  }
}
