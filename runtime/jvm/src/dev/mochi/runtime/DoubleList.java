package dev.mochi.runtime;

import java.util.Arrays;

/** A {@code list<float>}. */
public final class DoubleList extends MochiList<DoubleList> {
  private static final double[] NONE = {};

  private double[] data;

  private DoubleList(double[] data, int size) {
    super(size);
    this.data = data;
  }

  public static DoubleList of() {
    return new DoubleList(NONE, 0);
  }

  /** The list takes over the array. */
  public static DoubleList of(double... elements) {
    return new DoubleList(elements, elements.length);
  }

  public static DoubleList around(double[] elements) {
    return of(elements).onlyLooking();
  }

  /** The list is not used again. */
  public double[] toArray() {
    return fillsItsArray() ? data : Arrays.copyOfRange(data, offset, offset + size);
  }

  public double get(long index) {
    return at(position(index, size));
  }

  public double get(int index) {
    return at(position(index, size));
  }

  public double last() {
    return at(lastPosition(size));
  }

  /** The element at a position that is known to be in range. */
  public double at(int position) {
    return data[slot(position)];
  }

  public void set(long index, double value) {
    store(position(index, size), value);
  }

  public void set(int index, double value) {
    store(position(index, size), value);
  }

  private void store(int position, double value) {
    if (backing != PRIVATE) {
      unshare();
    }
    data[slot(position)] = value;
  }

  public DoubleList append(double value) {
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

  public DoubleList appended(double value) {
    return withRoom(1, false).push(value);
  }

  public DoubleList fill(double value, long count) {
    int start = size;
    DoubleList result = lengthened(count);
    if (start > 0 || Double.doubleToRawLongBits(value) != 0) {
      Arrays.fill(result.data, result.offset + start, result.offset + result.size, value);
    }
    return result;
  }

  private DoubleList push(double value) {
    data[slot(size++)] = value;
    return this;
  }

  public long find(double value) {
    for (int i = 0; i < size; i++) {
      if (at(i) == value) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public Type element() {
    return Type.FLOAT;
  }

  @Override
  public Object boxed(int position) {
    return at(position);
  }

  @Override
  public void setBoxed(long index, Object value) {
    set(index, (Double) value);
  }

  @Override
  public DoubleList appendBoxed(Object value) {
    return append((Double) value);
  }

  @Override
  DoubleList self() {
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
    return new double[capacity];
  }

  @Override
  void setArray(Object array) {
    data = (double[]) array;
  }

  @Override
  DoubleList on(Object array, int size) {
    return new DoubleList((double[]) array, size);
  }

  @Override
  void swap(int first, int second) {
    double held = at(first);
    data[offset + first] = at(second);
    data[offset + second] = held;
  }

  @Override
  void sortInPlace() {
    // Arrays.sort puts -0 before 0. To Mochi they are equal, so they keep their order.
    DoubleList zeros = of();
    for (int i = 0; i < size; i++) {
      if (at(i) == 0) {
        zeros = zeros.append(at(i));
      }
    }
    Arrays.sort(data, offset, offset + size);
    if (zeros.size > 0) {
      System.arraycopy(zeros.data, 0, data, offset + (int) find(0), zeros.size);
    }
  }

  @Override
  void order(int[] positions, boolean descending) {
    long[] keys = new long[positions.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = Floats.key(at(positions[i]));
    }
    Sorting.byWords(positions, keys, descending);
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof DoubleList list) || list.size != size) {
      return false;
    }
    for (int i = 0; i < size; i++) {
      if (at(i) != list.at(i)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    int hash = size;
    for (int i = 0; i < size; i++) {
      hash = Hashes.mix(hash, Hashes.of(at(i)));
    }
    return hash;
  }
}
