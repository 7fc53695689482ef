package io.bloomery.crash;

import io.bloomery.Store;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;

/**
 * Loads a second copy of the library, whose allocations ask {@link FailingHeap} first, and of the
 * test classes that use it. Only the heap is shared with the first copy.
 */
final class FailingHeapLoader extends ClassLoader {
  private final String libraryRoot;

  FailingHeapLoader() {
    super(FailingHeapLoader.class.getClassLoader());
    String store = getResource(fileOf(Store.class.getName())).toString();
    libraryRoot = store.substring(0, store.length() - fileOf(Store.class.getName()).length());
  }

  private static String fileOf(String className) {
    return className.replace('.', '/') + ".class";
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("io.bloomery.") || isShared(name)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  private static boolean isShared(String name) {
    return name.equals(FailingHeap.class.getName())
        || name.equals(FailingHeap.Strike.class.getName());
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    URL file = getResource(fileOf(name));
    if (file == null) {
      throw new ClassNotFoundException(name);
    }
    try (InputStream in = file.openStream()) {
      byte[] code = in.readAllBytes();
      if (file.toString().startsWith(libraryRoot)) {
        code = AllocationSites.instrument(code);
      }
      return defineClass(name, code, 0, code.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
