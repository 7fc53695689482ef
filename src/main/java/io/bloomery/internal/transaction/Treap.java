package io.bloomery.internal.transaction;

import io.bloomery.internal.base.Bytes;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sorted map that never changes. A change returns a new map, which shares all but a few paths of
 * its tree with the old one. So keeping the map of an earlier moment takes no copy.
 *
 * <p>A treap is a search tree by key, and a heap by a random priority. That gives it the shape of a
 * tree that was filled in random order, and so a logarithmic depth, whatever the keys are.
 *
 * <p>Keys are not copied, and must not be changed. A bound of null lies after every key.
 */
final class Treap<V> {
  private static final class Node<V> {
    final byte[] key;
    final V value;
    final int priority;
    final @Nullable Node<V> left;
    final @Nullable Node<V> right;

    Node(byte[] key, V value, int priority, @Nullable Node<V> left, @Nullable Node<V> right) {
      this.key = key;
      this.value = value;
      this.priority = priority;
      this.left = left;
      this.right = right;
    }

    Node<V> over(@Nullable Node<V> newLeft, @Nullable Node<V> newRight) {
      return new Node<>(key, value, priority, newLeft, newRight);
    }

    boolean isBefore(byte @Nullable [] bound) {
      return bound == null || Bytes.compare(key, bound) < 0;
    }
  }

  private final @Nullable Node<V> root;

  Treap() {
    this(null);
  }

  private Treap(@Nullable Node<V> root) {
    this.root = root;
  }

  @Nullable V get(byte[] key) {
    Node<V> node = root;
    while (node != null) {
      int order = Bytes.compare(key, node.key);
      if (order == 0) {
        return node.value;
      }
      node = order < 0 ? node.left : node.right;
    }
    return null;
  }

  /** Returns the value of the first key that is not before {@code bound}, if there is one. */
  @Nullable V firstFrom(byte @Nullable [] bound) {
    Node<V> first = firstNodeFrom(bound);
    return first == null ? null : first.value;
  }

  private @Nullable Node<V> firstNodeFrom(byte @Nullable [] bound) {
    Node<V> first = null;
    Node<V> node = root;
    while (node != null) {
      if (node.isBefore(bound)) {
        node = node.right;
      } else {
        first = node;
        node = node.left;
      }
    }
    return first;
  }

  /** Returns the value of the last key before {@code bound}, if there is one. */
  @Nullable V lastBefore(byte @Nullable [] bound) {
    V last = null;
    Node<V> node = root;
    while (node != null) {
      if (node.isBefore(bound)) {
        last = node.value;
        node = node.right;
      } else {
        node = node.left;
      }
    }
    return last;
  }

  Treap<V> with(byte[] key, V value) {
    return new Treap<>(insert(root, key, value));
  }

  /** Adds a leaf, and on the way back lifts it over each parent of a lower priority. */
  private static <V> Node<V> insert(@Nullable Node<V> node, byte[] key, V value) {
    if (node == null) {
      return new Node<>(key, value, ThreadLocalRandom.current().nextInt(), null, null);
    }
    int order = Bytes.compare(key, node.key);
    if (order == 0) {
      return new Node<>(key, value, node.priority, node.left, node.right);
    }
    if (order < 0) {
      Node<V> left = insert(node.left, key, value);
      return left.priority > node.priority
          ? left.over(left.left, node.over(left.right, node.right))
          : node.over(left, node.right);
    }
    Node<V> right = insert(node.right, key, value);
    return right.priority > node.priority
        ? right.over(node.over(node.left, right.left), right.right)
        : node.over(node.left, right);
  }

  /** Leaves out the keys from one up to another, in logarithmic time however many they are. */
  Treap<V> without(byte[] from, byte @Nullable [] until) {
    Node<V> first = firstNodeFrom(from);
    return first == null || !first.isBefore(until)
        ? this
        : new Treap<>(join(headOf(root, from), tailOf(root, until)));
  }

  /** Returns the tree of the keys before {@code bound}. */
  private static <V> @Nullable Node<V> headOf(@Nullable Node<V> node, byte[] bound) {
    if (node == null) {
      return null;
    }
    return node.isBefore(bound)
        ? node.over(node.left, headOf(node.right, bound))
        : headOf(node.left, bound);
  }

  /** Returns the tree of the keys from {@code bound} on. */
  private static <V> @Nullable Node<V> tailOf(@Nullable Node<V> node, byte @Nullable [] bound) {
    if (node == null) {
      return null;
    }
    return node.isBefore(bound)
        ? tailOf(node.right, bound)
        : node.over(tailOf(node.left, bound), node.right);
  }

  /** Every key of {@code head} must be before every key of {@code tail}. */
  private static <V> @Nullable Node<V> join(@Nullable Node<V> head, @Nullable Node<V> tail) {
    if (head == null || tail == null) {
      return head == null ? tail : head;
    }
    return head.priority > tail.priority
        ? head.over(head.left, join(head.right, tail))
        : tail.over(join(head, tail.left), tail.right);
  }

  /** Returns the values in the order of their keys. */
  Stream<V> values() {
    Stream.Builder<V> values = Stream.builder();
    visit(root, values);
    return values.build();
  }

  private static <V> void visit(@Nullable Node<V> node, Consumer<V> visitor) {
    if (node != null) {
      visit(node.left, visitor);
      visitor.accept(node.value);
      visit(node.right, visitor);
    }
  }
}
