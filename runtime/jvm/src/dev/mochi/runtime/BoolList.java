package dev.mochi.runtime;

import java.util.Arrays;

/** A {@code list<bool>}. */
public final class BoolList extends MochiList<BoolList> {
  private static final boolean[] NONE = {};

  private boolean[] data;

  private BoolList(boolean[] data, int size) {
    super(size);
    this.data = data;
  }

  public static BoolList of() {
    return new BoolList(NONE, 0);
  }

  /** The list takes over the array. */
  public static BoolList of(boolean... elements) {
    return new BoolList(elements, elements.length);
  }

  public static BoolList around(boolean[] elements) {
    return of(elements).onlyLooking();
  }

  /** The list is not used again. */
  public boolean[] toArray() {
    return fillsItsArray() ? data : Arrays.copyOfRange(data, offset, offset + size);
  }

  public boolean get(long index) {
    return at(position(index, size));
  }

  public boolean get(int index) {
    return at(position(index, size));
  }

  public boolean last() {
    return at(lastPosition(size));
  }

  /** The element at a position that is known to be in range. */
  public boolean at(int position) {
    return data[slot(position)];
  }

  public void set(long index, boolean value) {
    store(position(index, size), value);
  }

  public void set(int index, boolean value) {
    store(position(index, size), value);
  }

  private void store(int position, boolean value) {
    if (backing != PRIVATE) {
      unshare();
    }
    data[slot(position)] = value;
  }

  public BoolList append(boolean value) {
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

  public BoolList appended(boolean value) {
    return withRoom(1, false).push(value);
  }

  public BoolList fill(boolean value, long count) {
    int start = size;
    BoolList result = lengthened(count);
    if (start > 0 || value) {
      Arrays.fill(result.data, result.offset + start, result.offset + result.size, value);
    }
    return result;
  }

  private BoolList push(boolean value) {
    data[slot(size++)] = value;
    return this;
  }

  public long find(boolean value) {
    for (int i = 0; i < size; i++) {
      if (at(i) == value) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public Type element() {
    return Type.BOOL;
  }

  @Override
  public Object boxed(int position) {
    return at(position);
  }

  @Override
  public void setBoxed(long index, Object value) {
    set(index, (Boolean) value);
  }

  @Override
  public BoolList appendBoxed(Object value) {
    return append((Boolean) value);
  }

  @Override
  BoolList self() {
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
    return new boolean[capacity];
  }

  @Override
  void setArray(Object array) {
    data = (boolean[]) array;
  }

  @Override
  BoolList on(Object array, int size) {
    return new BoolList((boolean[]) array, size);
  }

  @Override
  void swap(int first, int second) {
    boolean held = at(first);
    data[offset + first] = at(second);
    data[offset + second] = held;
  }

  @Override
  void sortInPlace() {
    for (int i = 0, falses = 0; i < size; i++) {
      if (!at(i)) {
        swap(falses++, i);
      }
    }
  }

  @Override
  void order(int[] positions, boolean descending) {
    long[] keys = new long[positions.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = at(positions[i]) ? 1 : 0;
    }
    Sorting.byWords(positions, keys, descending);
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof BoolList list) || list.size != size) {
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
