package io.bloomery.benchmarks.lived;

import io.bloomery.benchmarks.engine.Defaults;
import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.yardstick.Stores;
import java.nio.file.Path;
import java.util.function.Function;

/** Opens empty stores of one engine, which the caller closes. */
record Opener(EngineKind engine, Stores stores) {
  ScratchStore open() {
    return open(Defaults.PLAIN);
  }

  ScratchStore open(Defaults defaults) {
    return openWith(folder -> engine.open(folder, defaults));
  }

  /** For a figure that means something only if both engines are told the same. */
  ScratchStore open(Settings settings) {
    return openWith(folder -> engine.open(folder, settings));
  }

  private ScratchStore openWith(Function<Path, Engine> opening) {
    Path folder = stores.scratch();
    try {
      return new ScratchStore(opening.apply(folder), folder);
    } catch (RuntimeException e) {
      Stores.delete(folder);
      throw e;
    }
  }
}
