package io.bloomery.kafka.internal.compat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.internals.RocksDBTimeOrderedWindowStore;
import org.apache.kafka.streams.state.internals.WrappedStateStore;

/**
 * Makes an object that Kafka takes for its own time-ordered window store, and that needs no
 * RocksDB. Kafka tests for that class, asks {@code hasIndex()}, and calls nothing else but {@code
 * wrapped()}.
 *
 * <p>The class is public and its constructor is not, so Java source cannot extend it. A class file
 * with no constructor can. Its instances are made as Java's serialization makes them: by running
 * only the constructor of a superclass, here that of Kafka's plain wrapper.
 */
public final class TimeOrderMarker {
  private static final Constructor<?> WITH_INDEX = define("IndexedTimeOrder", true);
  private static final Constructor<?> WITHOUT_INDEX = define("PlainTimeOrder", false);

  private TimeOrderMarker() {}

  public static StateStore around(StateStore store, boolean hasIndex) {
    try {
      return (StateStore) (hasIndex ? WITH_INDEX : WITHOUT_INDEX).newInstance(store);
    } catch (ReflectiveOperationException e) {
      throw new StreamsException("Bloomery cannot make a store for emit-on-close", e);
    }
  }

  private static Constructor<?> define(String name, boolean hasIndex) {
    try {
      Class<?> marker = MethodHandles.lookup().defineClass(classFile(name, hasIndex));
      // By name, since the compiler warns of any mention of this class.
      Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
      return (Constructor<?>)
          factory
              .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
              .invoke(
                  factory.getMethod("getReflectionFactory").invoke(null),
                  marker,
                  WrappedStateStore.class.getConstructor(StateStore.class));
    } catch (ReflectiveOperationException e) {
      throw new StreamsException("Emit-on-close needs Java's module jdk.unsupported", e);
    }
  }

  /**
   * Returns a subclass whose one method is {@code hasIndex()}. See chapter 4 of the JVM's
   * specification.
   */
  private static byte[] classFile(String name, boolean hasIndex) {
    List<String> texts =
        List.of(
            (TimeOrderMarker.class.getPackageName() + "." + name).replace('.', '/'),
            RocksDBTimeOrderedWindowStore.class.getName().replace('.', '/'),
            "hasIndex",
            "()Z",
            "Code");
    ByteBuffer file = ByteBuffer.allocate(1024).putInt(0xCAFEBABE).putInt(61); // Java 17.
    shorts(file, 8); // Constants 1 to 5 are the texts, and 6 and 7 the classes that 1 and 2 name.
    for (String text : texts) {
      shorts(file.put((byte) 1), text.length()).put(text.getBytes(UTF_8));
    }
    shorts(file.put((byte) 7), 1);
    shorts(file.put((byte) 7), 2);
    shorts(file, Modifier.FINAL, 6, 7, 0, 0, 1); // No interfaces, no fields and one method.
    shorts(file, Modifier.PUBLIC, 3, 4, 1, 5).putInt(14); // Its one attribute is its code.
    shorts(file, 1, 1).putInt(2); // One slot of stack, one variable and two instructions.
    file.put((byte) (hasIndex ? 0x04 : 0x03)).put((byte) 0xAC); // iconst_1 or iconst_0, ireturn.
    shorts(file, 0, 0, 0); // No handlers, and no more attributes of the code or of the class.
    return Arrays.copyOf(file.array(), file.position());
  }

  private static ByteBuffer shorts(ByteBuffer file, int... values) {
    for (int value : values) {
      file.putShort((short) value);
    }
    return file;
  }
}
