package io.bloomery.map;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A record's components, one after the other, with nothing between them.
 *
 * <p>Every lookup encodes its key, and a loop of reflective calls would take half as long as a miss
 * does. So the steps are joined into one method handle, which the JVM compiles as it would code
 * written for this record.
 */
final class RecordLayout implements Layout {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  private static final MethodType WRITE = methodType(void.class, Object.class, Output.class);
  private static final Map<Class<?>, Layout> SCALARS =
      Map.of(
          String.class, Scalar.STRING,
          Long.class, Scalar.LONG,
          Integer.class, Scalar.INTEGER,
          UUID.class, Scalar.UUID,
          Instant.class, Scalar.INSTANT,
          byte[].class, Scalar.BYTES);

  /** The {@code name} is for messages, and the {@code type} is never primitive. */
  record Component(String name, Class<?> type, Layout layout) {
    void write(@Nullable Object value, Output out) {
      if (value == null) {
        throw new NullPointerException(name + " must not be null");
      }
      layout.write(value, out);
    }
  }

  private final Class<?> type;
  private final List<Component> components = new ArrayList<>();
  private final int leastBytes;

  /** Takes a record and an {@link Output}. */
  private final MethodHandle writer;

  /** Takes an array of the components. */
  private final MethodHandle constructor;

  /** Takes the records that this one is a component of. */
  private RecordLayout(Class<?> type, List<Class<?>> around) throws ReflectiveOperationException {
    this.type = type;
    List<Class<?>> path = new ArrayList<>(around);
    path.add(type);
    List<Class<?>> types = new ArrayList<>();
    MethodHandle steps = MethodHandles.empty(WRITE);
    for (RecordComponent declared : type.getRecordComponents()) {
      Component component = component(declared, path);
      components.add(component);
      types.add(declared.getType());
      MethodHandle read = LOOKUP.unreflect(opened(declared.getAccessor()));
      MethodHandle step =
          MethodHandles.filterArguments(
              LOOKUP.bind(component, "write", WRITE),
              0,
              read.asType(MethodType.genericMethodType(1)));
      steps = MethodHandles.foldArguments(step, steps); // The earlier steps, and then this one.
    }
    this.writer = steps;
    this.leastBytes = leastBytesOfFirst(components.size());
    this.constructor =
        LOOKUP
            .unreflectConstructor(opened(type.getDeclaredConstructor(types.toArray(Class[]::new))))
            .asFixedArity()
            .asSpreader(Object[].class, types.size())
            .asType(methodType(Object.class, Object[].class));
  }

  static RecordLayout of(Class<?> type) {
    if (!type.isRecord()) {
      throw new IllegalArgumentException(type.getName() + " is not a record");
    }
    try {
      return new RecordLayout(type, List.of());
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("reflection on " + type.getName() + " failed: " + e, e);
    }
  }

  private Component component(RecordComponent declared, List<Class<?>> path)
      throws ReflectiveOperationException {
    String name = type.getSimpleName() + "." + declared.getName();
    Class<?> boxed = methodType(declared.getType()).wrap().returnType();
    if (path.contains(boxed)) {
      throw new IllegalArgumentException(
          name + " makes " + boxed.getSimpleName() + " contain itself; use Codec.of");
    }
    Layout layout = boxed.isRecord() ? new RecordLayout(boxed, path) : SCALARS.get(boxed);
    if (layout == null) {
      throw new IllegalArgumentException(
          name
              + " has the type "
              + declared.getGenericType().getTypeName()
              + ", which has no codec. A component may be a String, long, int, UUID, Instant, byte[] or record; for others, use Codec.of");
    }
    return new Component(name, boxed, layout);
  }

  private <M extends AccessibleObject> M opened(M member) {
    if (!member.trySetAccessible()) {
      throw new IllegalArgumentException(
          "%s is out of reach: add \"opens %s to io.bloomery;\" to the module %s"
              .formatted(type.getName(), type.getPackageName(), type.getModule().getName()));
    }
    return member;
  }

  private int leastBytesOfFirst(int count) {
    return components.stream().limit(count).mapToInt(each -> each.layout.leastBytes()).sum();
  }

  @Override
  public int leastBytes() {
    return leastBytes;
  }

  @Override
  public void write(Object value, Output out) {
    try {
      writer.invokeExact(value, out);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @Override
  public Object read(ByteBuffer in) {
    Object[] values = new Object[components.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = components.get(i).layout.read(in);
    }
    try {
      return (Object) constructor.invokeExact(values);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Java lets no accessor and no canonical constructor declare a checked exception. */
  private static RuntimeException unchecked(Throwable e) {
    if (e instanceof Error error) {
      throw error;
    }
    return e instanceof RuntimeException same ? same : new UndeclaredThrowableException(e);
  }

  /** Returns the bytes of the first components alone. */
  byte[] prefix(@Nullable Object[] values) {
    if (values.length > components.size()) {
      throw new IllegalArgumentException(
          "%s has %d components, and %d were given"
              .formatted(type.getSimpleName(), components.size(), values.length));
    }
    Output out = new Output(new byte[0], leastBytesOfFirst(values.length));
    for (int i = 0; i < values.length; i++) {
      Component component = components.get(i);
      Object value = values[i];
      if (value != null && !component.type.isInstance(value)) {
        throw new IllegalArgumentException(
            "%s has the type %s, and was given one of %s"
                .formatted(
                    component.name,
                    component.type.getSimpleName(),
                    value.getClass().getSimpleName()));
      }
      component.write(value, out);
    }
    return out.bytes();
  }
}
