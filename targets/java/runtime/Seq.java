// {{banner}}
package flang.{{m}}.runtime;

import java.util.Collection;
import java.util.Objects;

/** A list that never changes. */
public final class Seq<T> extends View<T, Seq<T>> {
  private static final Store EMPTY = frozen(new Object[0]);

  public Seq() {
    super(EMPTY, 0, 0);
  }

  @SafeVarargs
  public Seq(T... items) {
    super(frozen(new Object[items.length]), 0, items.length);
    for (int at = 0; at < items.length; at++) put(at, items[at]);
  }

  private Seq(Store store, int start, int length) {
    super(store, start, length);
  }

  private static Store frozen(Object[] items) {
    return new Store(items, items.length, 0, items.length, true);
  }

  public static <T> Seq<T> copyOf(Collection<? extends T> given) {
    Object[] items = given.toArray(new Object[0]);
    return new Seq<T>(frozen(items), 0, items.length);
  }

  @Override
  Object array(int capacity) {
    return new Object[capacity];
  }

  @Override
  Seq<T> view(Store store, int start, int length) {
    return new Seq<T>(store, start, length);
  }

  private Seq<T> put(int index, T item) {
    ((Object[]) store.items)[start + index] = item;
    return this;
  }

  @SuppressWarnings("unchecked") // Only `put` and `copyOf` bring items in.
  public T at(int index) {
    return (T) ((Object[]) read())[start + index];
  }

  @Override
  public T get(int index) {
    return at(Objects.checkIndex(index, length));
  }

  public T head() {
    return at(headIndex());
  }

  public T item(double position) {
    return at(index(position));
  }

  public Seq<T> push(T item) {
    return put(pushed(), item);
  }

  public Seq<T> append(T item) {
    return widened(0, 1).put(length, item);
  }

  public Seq<T> prepend(T item) {
    return widened(1, 0).put(0, item);
  }

  public Seq<T> replace(double position, T item) {
    return has(position) ? opened((int) position - 1).put((int) position - 1, item) : this;
  }

  public Seq<T> repeat(T item, double times) {
    Seq<T> items = reserve(count(times));
    while (items.length < items.store.capacity) items.push(item);
    return items;
  }
}
