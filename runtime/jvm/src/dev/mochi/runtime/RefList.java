package dev.mochi.runtime;

import java.util.Arrays;

/** A list of anything but {@code int}, {@code float} or {@code bool}. */
public final class RefList<T> extends MochiList<RefList<T>> {
  private static final Object[] NONE = {};

  private final Type element;
  private Object[] data;

  private RefList(Type element, Object[] data, int size) {
    super(size);
    this.element = element;
    this.data = data;
  }

  public static <T> RefList<T> of(Type element) {
    return new RefList<>(element, NONE, 0);
  }

  /** The list takes over the array, whose elements must have the type. */
  public static <T> RefList<T> of(Type element, Object... elements) {
    return new RefList<>(element, elements, elements.length);
  }

  public static <T> RefList<T> around(Type element, T[] elements) {
    return new RefList<T>(element, elements, elements.length).onlyLooking();
  }

  public T[] toArray(Class<T[]> type) {
    return Arrays.copyOfRange(data, offset, offset + size, type);
  }

  public T get(long index) {
    return at(position(index, size));
  }

  public T get(int index) {
    return at(position(index, size));
  }

  public T last() {
    return at(lastPosition(size));
  }

  /** The element at a position that is known to be in range. */
  @SuppressWarnings("unchecked")
  public T at(int position) {
    return (T) data[slot(position)];
  }

  /** An element that is about to be replaced. A list on the same array would still hold it. */
  public T take(long index) {
    T value = get(index);
    return backing == SHARED ? Sharing.shareAny(value) : value;
  }

  public void set(long index, T value) {
    store(position(index, size), value);
  }

  public void set(int index, T value) {
    store(position(index, size), value);
  }

  private void store(int position, T value) {
    if (backing != PRIVATE) {
      unshare();
    }
    // Storing what is there, as `g[i] = append(g[i], v)` does, would still cost a GC barrier.
    if (data[slot(position)] != value) {
      data[slot(position)] = value;
    }
  }

  public RefList<T> append(T value) {
    int slot = nextSlot();
    if (slot < 0 || slot >= data.length) {
      if (!plain) {
        return withRoom(1, true).push(value);
      }
      data = Arrays.copyOf(data, grown(size + 1L));
    }
    data[slot] = value;
    size++;
    return this;
  }

  public RefList<T> appended(T value) {
    return withRoom(1, false).push(value);
  }

  public RefList<T> fill(T value, long count) {
    int start = size;
    RefList<T> result = lengthened(count);
    Arrays.fill(result.data, result.offset + start, result.offset + result.size, value);
    return result;
  }

  private RefList<T> push(T value) {
    data[slot(size++)] = value;
    return this;
  }

  public long find(T value) {
    for (int i = 0; i < size; i++) {
      if (element.equal(value, at(i))) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public Type element() {
    return element;
  }

  @Override
  public Object boxed(int position) {
    return at(position);
  }

  @Override
  @SuppressWarnings("unchecked")
  public void setBoxed(long index, Object value) {
    set(index, (T) value);
  }

  @Override
  @SuppressWarnings("unchecked")
  public RefList<T> appendBoxed(Object value) {
    return append((T) value);
  }

  @Override
  RefList<T> self() {
    return this;
  }

  @Override
  Object array() {
    return data;
  }

  @Override
  int capacity() {
    return data.length;
  }

  @Override
  Object newArray(int capacity) {
    return new Object[capacity];
  }

  @Override
  void setArray(Object array) {
    data = (Object[]) array;
  }

  @Override
  RefList<T> on(Object array, int size) {
    return new RefList<>(element, (Object[]) array, size);
  }

  @Override
  void shareElements(int from, int to) {
    if (element.growsInPlace) {
      for (int i = from; i < to; i++) {
        Sharing.shareAny(at(i));
      }
    }
  }

  @Override
  void release(int from, int to) {
    for (int i = from; i < to; i++) {
      data[offset + i] = null;
    }
  }

  @Override
  void release(int position) {
    data[offset + position] = null;
  }

  @Override
  void swap(int first, int second) {
    Object held = at(first);
    data[offset + first] = at(second);
    data[offset + second] = held;
  }

  @Override
  void sortInPlace() {
    int[] positions = new int[size];
    for (int i = 0; i < size; i++) {
      positions[i] = i;
    }
    Object[] unsorted = Arrays.copyOfRange(data, offset, offset + size);
    Sorting.byValues(positions, unsorted, 0, false);
    for (int i = 0; i < size; i++) {
      data[offset + i] = unsorted[positions[i]];
    }
  }

  @Override
  void order(int[] positions, boolean descending) {
    Sorting.byValues(positions, data, offset, descending);
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof RefList<?> list) || list.size != size) {
      return false;
    }
    for (int i = 0; i < size; i++) {
      if (!element.equal(at(i), list.at(i))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    int hash = size;
    for (int i = 0; i < size; i++) {
      hash = Hashes.mix(hash, element.hash(at(i)));
    }
    return hash;
  }
}
