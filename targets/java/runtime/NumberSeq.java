// {{banner}}
package flang.{{m}}.runtime;

import java.util.Objects;

/** A list of numbers that never changes. They are not boxed. */
public final class NumberSeq extends View<Double, NumberSeq> {
  private static final Store EMPTY = new Store(new double[0], 0, 0, 0, true);

  public NumberSeq() {
    super(EMPTY, 0, 0);
  }

  public NumberSeq(double... items) {
    super(new Store(items.clone(), items.length, 0, items.length, true), 0, items.length);
  }

  private NumberSeq(Store store, int start, int length) {
    super(store, start, length);
  }

  public static NumberSeq range(double first, double last) {
    NumberSeq numbers = new NumberSeq().reserve(count(Math.floor(last - first) + 1));
    while (numbers.length < numbers.store.capacity) numbers.push(first++);
    return numbers;
  }

  @Override
  Object array(int capacity) {
    return new double[capacity];
  }

  @Override
  NumberSeq view(Store store, int start, int length) {
    return new NumberSeq(store, start, length);
  }

  private NumberSeq put(int index, double item) {
    ((double[]) store.items)[start + index] = item;
    return this;
  }

  public double at(int index) {
    return ((double[]) read())[start + index];
  }

  @Override
  public Double get(int index) {
    return at(Objects.checkIndex(index, length));
  }

  public double head() {
    return at(headIndex());
  }

  public double item(double position) {
    return at(index(position));
  }

  public NumberSeq push(double item) {
    return put(pushed(), item);
  }

  public NumberSeq append(double item) {
    return widened(0, 1).put(length, item);
  }

  public NumberSeq prepend(double item) {
    return widened(1, 0).put(0, item);
  }

  public NumberSeq replace(double position, double item) {
    return has(position) ? opened((int) position - 1).put((int) position - 1, item) : this;
  }

  public NumberSeq repeat(double item, double times) {
    NumberSeq items = reserve(count(times));
    while (items.length < items.store.capacity) items.push(item);
    return items;
  }
}
