package io.bloomery.internal.memtable;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.Prefetch;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.Mutation;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Entries in order, in a B+tree (Bayer and McCreight, 1972) with one writer and any number of
 * readers, who never wait or try again.
 *
 * <p>A {@link Leaf} gains an entry in one write. A full one is left as it is, and two new leaves
 * take its place in a copy of their {@link Branch}. So a reader may be in nodes that have been
 * replaced, but those still have every entry that was there when its search began.
 *
 * <p>A node keeps eight bytes of each key, from after the prefix that its keys share. Most
 * comparisons therefore never leave the node, however long the keys are.
 */
final class BPlusTree {
  /** The address of no entry. As a bound, it leaves that side open. */
  private static final long NONE = -1;

  /** A new leaf looks for a longer prefix once its heads share this many of their bits. */
  private static final int STALE_HEAD_BITS = 24;

  private final Arena arena = new Arena();

  /** A leaf or a branch. */
  private volatile Object root = Leaf.empty(0);

  private long entries;
  private long nodeBytes;

  /** Where a new version of a key belongs, for as long as the leaf has this order. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  record Slot(long[] leaf, long order, int rank, long head) {}

  /** The two nodes that replace one, and the first entry of the second. */
  private record Split(Object left, long separator, Object right) {}

  /**
   * Any thread may ask. The keys go down together, a level at a time, so that their waits for
   * memory overlap.
   */
  Slot[] slotsFor(List<Mutation> writes) {
    Target[] targets = new Target[writes.size()];
    Arrays.setAll(targets, i -> new Target(arena, writes.get(i).key(), Entry.NEWEST));
    Object[] nodes = new Object[targets.length];
    Arrays.fill(nodes, root);
    while (nodes.length > 0 && nodes[0] instanceof Branch) {
      for (int i = 0; i < nodes.length; i++) {
        Branch branch = (Branch) nodes[i];
        nodes[i] = branch.child(branch.indexFor(targets[i]));
      }
      long sum = 0;
      for (Object node : nodes) {
        sum += node instanceof Branch branch ? branch.touch() : Prefetch.touch((long[]) node);
      }
      Prefetch.keep(sum);
    }
    Slot[] slots = new Slot[nodes.length];
    Arrays.setAll(slots, i -> slotIn((long[]) nodes[i], targets[i]));
    return slots;
  }

  private Slot slotFor(Target target) {
    Object node = root;
    while (node instanceof Branch branch) {
      node = branch.child(branch.indexFor(target));
    }
    return slotIn((long[]) node, target);
  }

  private static Slot slotIn(long[] leaf, Target target) {
    long order = Leaf.order(leaf);
    return new Slot(
        leaf, order, Leaf.rank(leaf, order, target), target.headAfter(Leaf.prefixLength(leaf)));
  }

  /**
   * Copies {@code entry} in, and returns the bytes by which the tree has grown.
   *
   * @param found what {@link #slotsFor} said of its key, if the entry is newer than all others
   */
  int add(Entry entry, @Nullable Slot found) {
    Slot slot =
        found != null && Leaf.order(found.leaf) == found.order
            ? found
            : slotFor(new Target(arena, entry));
    long address = arena.store(entry);
    long nodeBytesBefore = nodeBytes;
    if (Leaf.count(slot.order) < Leaf.SLOTS) {
      Leaf.insert(slot.leaf, slot.rank, slot.head, address);
    } else {
      Object next = insert(root, new Target(arena, entry), address, NONE, NONE);
      root =
          next instanceof Split split
              ? Branch.of(
                  new Object[] {split.left, split.right}, new long[] {split.separator}, arena)
              : next;
    }
    entries++;
    return entry.encodedLength() + (int) (nodeBytes - nodeBytesBefore);
  }

  /**
   * Adds an entry under {@code node}, whose entries lie between {@code low} and {@code high}.
   * Returns what must stand in the node's place: itself, a copy, or a {@link Split}.
   */
  @SuppressWarnings("ReferenceEquality") // A copy is another node.
  private Object insert(Object node, Target target, long address, long low, long high) {
    if (!(node instanceof Branch branch)) {
      return insertIntoLeaf((long[]) node, target, address, low, high);
    }
    int index = branch.indexFor(target);
    Object child = branch.child(index);
    Object next =
        insert(
            child,
            target,
            address,
            index == 0 ? low : branch.separatorAfter(index - 1),
            index == branch.size() - 1 ? high : branch.separatorAfter(index));
    if (!(next instanceof Split split)) {
      if (next != child) {
        branch.replaceChild(index, next);
      }
      return branch;
    }
    nodeBytes += Branch.BYTES_PER_CHILD;
    Branch copy = branch.withSplit(index, split.left, split.separator, split.right, arena);
    int half = copy.size() / 2;
    return copy.size() <= Branch.MAX_CHILDREN
        ? copy
        : new Split(
            copy.part(0, half, arena),
            copy.separatorAfter(half - 1),
            copy.part(half, copy.size(), arena));
  }

  private Object insertIntoLeaf(long[] leaf, Target target, long address, long low, long high) {
    Slot slot = slotIn(leaf, target);
    if (Leaf.count(slot.order) < Leaf.SLOTS) { // The full leaf was split after it was found.
      Leaf.insert(leaf, slot.rank, slot.head, address);
      return leaf;
    }
    // Keys that come in their order would leave every leaf half empty.
    int cut = high == NONE && slot.rank == Leaf.SLOTS ? Leaf.SLOTS - 1 : Leaf.SLOTS / 2;
    long separator = Leaf.address(leaf, slot.order, cut);
    long[] left = part(slot, 0, cut, low, separator);
    long[] right = part(slot, cut, Leaf.SLOTS, separator, high);
    long[] half = slot.rank <= cut ? left : right;
    int rank = slot.rank <= cut ? slot.rank : slot.rank - cut;
    Leaf.insert(half, rank, target.headAfter(Leaf.prefixLength(half)), address);
    nodeBytes += Leaf.BYTES;
    return new Split(left, separator, right);
  }

  /** Returns a new leaf with some ranks of a full one. What its bounds share, all its keys do. */
  private long[] part(Slot full, int from, int to, long low, long high) {
    long differing =
        Leaf.head(full.leaf, full.order, from) ^ Leaf.head(full.leaf, full.order, to - 1);
    int oldPrefix = Leaf.prefixLength(full.leaf);
    int prefix =
        low == NONE || high == NONE || Long.numberOfLeadingZeros(differing) < STALE_HEAD_BITS
            ? oldPrefix
            : Target.at(arena, low).sharedLength(Target.at(arena, high));
    long[] part = Leaf.empty(prefix);
    for (int rank = from; rank < to; rank++) {
      long address = Leaf.address(full.leaf, full.order, rank);
      long head =
          prefix == oldPrefix
              ? Leaf.head(full.leaf, full.order, rank)
              : Target.at(arena, address).headAfter(prefix);
      Leaf.insert(part, rank - from, head, address);
    }
    return part;
  }

  long heapBytes() {
    return arena.heapBytes() + Leaf.BYTES + nodeBytes;
  }

  /** Returns the newest entry for {@code key} that is not after {@code sequence}, or null. */
  @Nullable Entry find(byte[] key, long sequence) {
    Target target = new Target(arena, key, sequence);
    long next = NONE;
    Object node = root;
    while (node instanceof Branch branch) {
      int index = branch.indexFor(target);
      next = index < branch.size() - 1 ? branch.separatorAfter(index) : next;
      node = branch.child(index);
    }
    Slot slot = slotIn((long[]) node, target);
    next =
        slot.rank < Leaf.count(slot.order) ? Leaf.address(slot.leaf, slot.order, slot.rank) : next;
    Entry entry = next == NONE ? null : arena.load(next, new Entry());
    return entry != null && entry.compareKey(key) == 0 ? entry : null;
  }

  /** Returns the entries from {@code key} on, less its versions that are after {@code sequence}. */
  EntryCursor forwardFrom(byte[] key, long sequence) {
    return new TreeCursor(arena, root, new Target(arena, key, sequence), false);
  }

  /** Returns the entries before {@code key}, or all if it is null. */
  EntryCursor backwardFrom(byte @Nullable [] key) {
    return new TreeCursor(
        arena, root, key == null ? null : new Target(arena, key, Entry.NEWEST), true);
  }

  /** Returns about how many entries lie from one key up to another. For the writer. */
  long estimateCount(byte[] from, byte[] until) {
    return Math.round(entries * (shareBefore(until) - shareBefore(from)));
  }

  /** Returns the key that has about this share of the entries before it. No writer may be left. */
  byte[] keyAt(double share) {
    if (entries == 0) {
      return Bytes.EMPTY;
    }
    double within = share;
    Object node = root;
    while (node instanceof Branch branch) {
      within *= branch.size();
      node = branch.child((int) within);
      within -= (int) within;
    }
    long[] leaf = (long[]) node;
    long order = Leaf.order(leaf);
    return arena
        .load(Leaf.address(leaf, order, (int) (within * Leaf.count(order))), new Entry())
        .key();
  }

  /** Takes the children of a node to be of one size. */
  private double shareBefore(byte[] key) {
    Target target = new Target(arena, key, Entry.NEWEST);
    double before = 0;
    double share = 1;
    Object node = root;
    while (node instanceof Branch branch) {
      int index = branch.indexFor(target);
      share /= branch.size();
      before += share * index;
      node = branch.child(index);
    }
    Slot slot = slotIn((long[]) node, target);
    return before + share * slot.rank / Math.max(1, Leaf.count(slot.order));
  }
}
