package io.bloomery.benchmarks.lived;

import io.bloomery.benchmarks.engine.Defaults;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.yardstick.Stores;
import java.nio.file.Path;

/** Opens empty stores of one engine, which the caller closes. */
record Opener(EngineKind engine, Stores stores) {
  ScratchStore open() {
    return open(Defaults.PLAIN);
  }

  ScratchStore open(Defaults defaults) {
    Path folder = stores.scratch();
    try {
      return new ScratchStore(engine.open(folder, defaults), folder);
    } catch (RuntimeException e) {
      Stores.delete(folder);
      throw e;
    }
  }
}
