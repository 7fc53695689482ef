package io.bloomery.map;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.Iterator;
import java.util.Spliterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Streams an iterator on one thread. For a parallel stream, the JDK's own would copy thousands of
 * decoded rows at a time, however large they are, and run ahead of the threads without a bound.
 *
 * @param traits its characteristics, besides those that all views of a map have
 * @param order the order of the elements, if they are sorted
 */
record UnsplitSpliterator<T>(
    Iterator<T> elements, int traits, @Nullable Comparator<? super T> order)
    implements Spliterator<T> {
  @Override
  public boolean tryAdvance(Consumer<? super T> action) {
    requireNonNull(action, "action");
    if (!elements.hasNext()) {
      return false;
    }
    action.accept(elements.next());
    return true;
  }

  @Override
  public @Nullable Spliterator<T> trySplit() {
    return null;
  }

  @Override
  public long estimateSize() {
    return Long.MAX_VALUE;
  }

  @Override
  public int characteristics() {
    return ORDERED | NONNULL | CONCURRENT | traits;
  }

  @Override
  public Comparator<? super T> getComparator() {
    if (order == null) {
      throw new IllegalStateException("only the keys of a map are sorted");
    }
    return order;
  }
}
