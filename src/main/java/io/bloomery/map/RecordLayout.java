package io.bloomery.map;

import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A record's components, one after the other, with nothing between them. */
final class RecordLayout implements Layout {
  private static final Map<Class<?>, Layout> SCALARS =
      Map.of(
          String.class, Scalar.STRING,
          Long.class, Scalar.LONG,
          Integer.class, Scalar.INTEGER,
          UUID.class, Scalar.UUID,
          Instant.class, Scalar.INSTANT,
          byte[].class, Scalar.BYTES);

  /** The {@code name} is for messages, and the {@code type} is never primitive. */
  private record Component(String name, Class<?> type, Method accessor, Layout layout) {}

  private final Class<?> type;
  private final Component[] components;
  private final Constructor<?> constructor;
  private final int leastBytes;

  /** Takes the records that this one is a component of, outermost first. */
  private RecordLayout(Class<?> type, List<Class<?>> around) {
    if (!type.isRecord()) {
      throw new IllegalArgumentException(type.getName() + " is not a record");
    }
    if (around.contains(type)) {
      throw new IllegalArgumentException(
          type.getSimpleName() + " contains itself, which takes a null to end; use Codec.of");
    }
    List<Class<?>> path = new ArrayList<>(around);
    path.add(type);
    this.type = type;
    this.components =
        Arrays.stream(type.getRecordComponents())
            .map(each -> component(each, path))
            .toArray(Component[]::new);
    this.constructor = opened(canonicalConstructor());
    this.leastBytes = leastBytesOfFirst(components.length);
  }

  static RecordLayout of(Class<?> type) {
    return new RecordLayout(type, List.of());
  }

  private Component component(RecordComponent component, List<Class<?>> path) {
    String name = type.getSimpleName() + "." + component.getName();
    Class<?> boxed = MethodType.methodType(component.getType()).wrap().returnType();
    Layout layout = boxed.isRecord() ? new RecordLayout(boxed, path) : SCALARS.get(boxed);
    if (layout == null) {
      throw new IllegalArgumentException(
          name
              + " has the type "
              + component.getGenericType().getTypeName()
              + ", which has no codec. A component may be a String, long, int, UUID, Instant, byte[] or record; for others, use Codec.of");
    }
    return new Component(name, boxed, opened(component.getAccessor()), layout);
  }

  private Constructor<?> canonicalConstructor() {
    try {
      return type.getDeclaredConstructor(
          Arrays.stream(type.getRecordComponents())
              .map(RecordComponent::getType)
              .toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(type.getName() + " has no canonical constructor", e);
    }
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
    return Arrays.stream(components, 0, count).mapToInt(each -> each.layout.leastBytes()).sum();
  }

  @Override
  public int leastBytes() {
    return leastBytes;
  }

  @Override
  public void write(Object value, Output out) {
    try {
      for (Component component : components) {
        component.layout.write(given(component.accessor.invoke(value), component), out);
      }
    } catch (ReflectiveOperationException e) {
      throw failureOf("an accessor", e);
    }
  }

  @Override
  public Object read(ByteBuffer in) {
    Object[] values = new Object[components.length];
    Arrays.setAll(values, i -> components[i].layout.read(in));
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw failureOf("the constructor", e);
    }
  }

  /** Returns the bytes of the first components alone. */
  byte[] prefix(Object[] values) {
    if (values.length > components.length) {
      throw new IllegalArgumentException(
          "%s has %d components, and %d were given"
              .formatted(type.getSimpleName(), components.length, values.length));
    }
    Output out = new Output(leastBytesOfFirst(values.length));
    for (int i = 0; i < values.length; i++) {
      Component component = components[i];
      if (!component.type.isInstance(given(values[i], component))) {
        throw new IllegalArgumentException(
            "%s has the type %s, and was given one of %s"
                .formatted(
                    component.name,
                    component.type.getSimpleName(),
                    values[i].getClass().getSimpleName()));
      }
      component.layout.write(values[i], out);
    }
    return out.bytes();
  }

  private static Object given(@Nullable Object value, Component component) {
    if (value == null) {
      throw new NullPointerException(component.name + " must not be null");
    }
    return value;
  }

  /** Reflection wraps all that it meets, but an {@link Error} is not the record's fault. */
  private IllegalArgumentException failureOf(String member, ReflectiveOperationException e) {
    Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
    if (cause instanceof Error error) {
      throw error;
    }
    return new IllegalArgumentException(
        member + " of " + type.getSimpleName() + " threw " + cause, cause);
  }
}
