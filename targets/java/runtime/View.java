// {{banner}}
package flang.{{m}}.runtime;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.RandomAccess;

/**
 * A list is a persistent view of an array that is changed in place.
 *
 * <p>Writing to a slot that no view has had disturbs nothing. Any other write is noted in a log. A
 * view that has not seen the whole log undoes the rest on a copy when it is next read, so only a
 * list that is used again after a change pays for a copy. Subclasses know the array's type.
 */
public abstract class View<T, S extends View<T, S>> extends AbstractList<T>
    implements RandomAccess {
  /** Views have had the slots from `first` to `end`. A literal's store is frozen. */
  static final class Store {
    final Object items;
    final int capacity;
    boolean isFrozen;
    int first;
    int end;
    int logged;
    int[] indexes;
    Object olds;

    Store(Object items, int capacity, int first, int end, boolean isFrozen) {
      this.items = items;
      this.capacity = capacity;
      this.first = first;
      this.end = end;
      this.isFrozen = isFrozen;
    }
  }

  private static final int MOST_ITEMS = Integer.MAX_VALUE - 8;

  Store store;
  int start;
  int length;
  private int seen;

  View(Store store, int start, int length) {
    this.store = store;
    this.start = start;
    this.length = length;
    this.seen = store.logged;
  }

  abstract Object array(int capacity);

  abstract S view(Store store, int start, int length);

  static int count(double wanted) {
    if (wanted > MOST_ITEMS) throw FlangCall.failure("out-of-memory");
    return wanted >= 1 ? (int) wanted : 0;
  }

  @Override
  public final int size() {
    return length;
  }

  /** The array, with this list's items from `start` on. Reading may change `start`. */
  final Object read() {
    if (seen != store.logged) catchUp();
    return store.items;
  }

  private void catchUp() {
    Store old = store;
    int origin = start;
    for (int at = old.logged - 1, last = seen; at >= last; at--) {
      int index = old.indexes[at] - origin;
      if (index < 0 || index >= length) continue;
      if (store == old) move(length);
      System.arraycopy(old.olds, at, store.items, index, 1);
    }
    seen = store.logged;
  }

  /** Take a store of its own. */
  final void move(int capacity) {
    Object items = array(capacity);
    System.arraycopy(store.items, start, items, 0, length);
    store = new Store(items, capacity, 0, length, false);
    start = 0;
    seen = 0;
  }

  private void note(int index) {
    Store s = store;
    if (s.indexes == null || s.logged == s.indexes.length) {
      int capacity = count(2.0 * s.logged + 4);
      Object olds = array(capacity);
      if (s.logged > 0) System.arraycopy(s.olds, 0, olds, 0, s.logged);
      s.indexes = s.logged > 0 ? Arrays.copyOf(s.indexes, capacity) : new int[capacity];
      s.olds = olds;
    }
    System.arraycopy(s.items, index, s.olds, s.logged, 1);
    s.indexes[s.logged++] = index;
  }

  /** A log or an array that has grown out of proportion to this list is left behind. */
  private boolean isWritable() {
    long most = 2L * length + 8;
    return !store.isFrozen && store.logged < most && store.end - store.first < 2 * most;
  }

  /** This list with more slots at its ends, which the caller fills. */
  final S widened(int before, int after) {
    Object items = read();
    int size = count((double) before + length + after);
    int from = start - before;
    if (from < 0 || size > store.capacity - from || !isWritable()) {
      int front = before > 0 || start > 0 ? size / 2 : 0;
      int capacity = count(front + 1.5 * size + 2);
      Object larger = array(capacity);
      System.arraycopy(items, start, larger, front + before, length);
      return view(new Store(larger, capacity, front, front + size, false), front, size);
    }
    for (int at = Math.max(from, store.first); at < start; at++) note(at);
    for (int at = start + length; at < Math.min(from + size, store.end); at++) note(at);
    store.first = Math.min(store.first, from);
    store.end = Math.max(store.end, from + size);
    return view(store, from, size);
  }

  /** This list with a slot that the caller overwrites. */
  final S opened(int index) {
    read();
    if (isWritable()) {
      note(start + index);
      return view(store, start, length);
    }
    S copy = view(store, start, length);
    copy.move(length);
    return copy;
  }

  /** The index of a new last slot, in a list that is still being made. */
  final int pushed() {
    if (length == store.capacity) move(count(1.5 * length + 4));
    store.end++;
    return length++;
  }

  final boolean has(double position) {
    int whole = (int) position;
    return whole == position && whole >= 1 && whole <= length;
  }

  final int index(double position) {
    if (has(position)) return (int) position - 1;
    String key = Ops.isWhole(position) ? "item-range" : "item-fraction";
    throw FlangCall.failure(key, position, length);
  }

  final int headIndex() {
    if (length == 0) throw FlangCall.failure("head-empty");
    return 0;
  }

  private S part(int first, int end) {
    read();
    return view(store, start + first, end - first);
  }

  public final S reserve(int capacity) {
    return view(new Store(array(capacity), capacity, 0, 0, false), 0, 0);
  }

  public final S tail() {
    if (length == 0) throw FlangCall.failure("tail-empty");
    return part(1, length);
  }

  public final S slice(double first, double last) {
    double from = Math.max(Math.ceil(first), 1) - 1;
    double end = Math.min(Math.floor(last), length);
    return from < end ? part((int) from, (int) end) : reserve(0);
  }

  /** The shorter list is added to the longer. */
  public final S concatenate(S right) {
    if (length == 0) return right;
    if (right.length == 0) return part(0, length);
    boolean isShorter = length < right.length;
    S joined = isShorter ? right.widened(length, 0) : widened(0, right.length);
    View<T, S> added = isShorter ? this : right;
    Object items = added.read();
    int to = joined.start + (isShorter ? 0 : length);
    System.arraycopy(items, added.start, joined.store.items, to, added.length);
    return joined;
  }
}
