package dev.mochi.runtime;

import java.util.Arrays;

/** A {@code list<int>}. */
public final class LongList extends MochiList<LongList> {
  private static final long[] NONE = {};

  private long[] data;

  private LongList(long[] data, int size) {
    super(size);
    this.data = data;
  }

  public static LongList of() {
    return new LongList(NONE, 0);
  }

  /** The list takes over the array. */
  public static LongList of(long... elements) {
    return new LongList(elements, elements.length);
  }

  public static LongList around(long[] elements) {
    return of(elements).onlyLooking();
  }

  /** The list is not used again. */
  public long[] toArray() {
    return fillsItsArray() ? data : Arrays.copyOfRange(data, offset, offset + size);
  }

  public long get(long index) {
    return at(position(index, size));
  }

  public long get(int index) {
    return at(position(index, size));
  }

  public long last() {
    return at(lastPosition(size));
  }

  /** The element at a position that is known to be in range. */
  public long at(int position) {
    return data[slot(position)];
  }

  public void set(long index, long value) {
    store(position(index, size), value);
  }

  public void set(int index, long value) {
    store(position(index, size), value);
  }

  private void store(int position, long value) {
    if (backing != PRIVATE) {
      unshare();
    }
    data[slot(position)] = value;
  }

  public LongList append(long value) {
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

  public LongList appended(long value) {
    return withRoom(1, false).push(value);
  }

  public LongList fill(long value, long count) {
    int start = size;
    LongList result = lengthened(count);
    if (start > 0 || value != 0) {
      Arrays.fill(result.data, result.offset + start, result.offset + result.size, value);
    }
    return result;
  }

  private LongList push(long value) {
    data[slot(size++)] = value;
    return this;
  }

  public long find(long value) {
    for (int i = 0; i < size; i++) {
      if (at(i) == value) {
        return i;
      }
    }
    return -1;
  }

  /** These positions, stably sorted by the keys at them. */
  public LongList orderedBy(MochiList<?> keys, boolean descending) {
    int[] positions = new int[size];
    for (int i = 0; i < size; i++) {
      positions[i] = (int) at(i);
    }
    keys.order(positions, descending);
    long[] sorted = new long[size];
    for (int i = 0; i < size; i++) {
      sorted[i] = positions[i];
    }
    return of(sorted);
  }

  @Override
  public Type element() {
    return Type.INT;
  }

  @Override
  public Object boxed(int position) {
    return at(position);
  }

  @Override
  public void setBoxed(long index, Object value) {
    set(index, (Long) value);
  }

  @Override
  public LongList appendBoxed(Object value) {
    return append((Long) value);
  }

  @Override
  LongList self() {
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
    return new long[capacity];
  }

  @Override
  void setArray(Object array) {
    data = (long[]) array;
  }

  @Override
  LongList on(Object array, int size) {
    return new LongList((long[]) array, size);
  }

  @Override
  void swap(int first, int second) {
    long held = at(first);
    data[offset + first] = at(second);
    data[offset + second] = held;
  }

  @Override
  void sortInPlace() {
    Arrays.sort(data, offset, offset + size);
  }

  @Override
  void order(int[] positions, boolean descending) {
    long[] keys = new long[positions.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = at(positions[i]);
    }
    Sorting.byWords(positions, keys, descending);
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof LongList list) || list.size != size) {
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
