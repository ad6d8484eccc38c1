package dev.mochi.runtime;

/**
 * What the lists of every element type have in common: when to grow, share and copy the array.
 *
 * <p>An operation named in the imperative ({@code append}) is given a list that its caller owns,
 * and changes it in place unless it is aliased. One named as a participle ({@code appended}) leaves
 * the list as it is. Either may give a list on the same array, and then the first of them to have
 * an element assigned copies it.
 *
 * @param <L> the subclass itself
 */
public abstract class MochiList<L extends MochiList<L>> extends Container {
  static final byte PRIVATE = 0;
  static final byte SHARED = 1;

  /** Below this length a copy is cheaper than the copies that sharing may cause later. */
  private static final int WORTH_SHARING = 24;

  private static final int WORTH_MOVING = 64;

  /** A loop that is to run longer may be waiting for a panic or an exit. */
  private static final long MOST_RESERVED = 1 << 24;

  int offset;
  byte backing;

  MochiList(int size) {
    this.size = size;
    this.tail = true;
    this.plain = true;
  }

  abstract L self();

  abstract Object array();

  abstract int capacity();

  abstract Object newArray(int capacity);

  abstract void setArray(Object array);

  /** A list of the same type, on the first elements of the array. */
  abstract L on(Object array, int size);

  /** Marks elements as aliased, because another list now holds them too. */
  void shareElements(int from, int to) {}

  /** Lets go of elements that have been sliced off. */
  void release(int from, int to) {}

  void release(int position) {}

  abstract void swap(int first, int second);

  abstract void sortInPlace();

  /** Sorts positions in this list by the elements there, stably. */
  abstract void order(int[] positions, boolean descending);

  public abstract Type element();

  /** The element at a position that is known to be in range, as an {@code any}. */
  public abstract Object boxed(int position);

  /** The value must have the list's element type. */
  public abstract void setBoxed(long index, Object value);

  /** The value must have the list's element type. */
  public abstract L appendBoxed(Object value);

  @Override
  public final Type type() {
    return Type.list(element());
  }

  /** Where in the array a position is. The test lets HotSpot compile for lists never sliced. */
  final int slot(int position) {
    return offset == 0 ? position : offset + position;
  }

  /** Where in the array an appended element would go, or -1 if this list may not grow in place. */
  final int nextSlot() {
    if (plain) {
      return size;
    }
    return !aliased && tail ? offset + size : -1;
  }

  /** Where index -1 points, found without teaching HotSpot that indexes are ever negative. */
  static int lastPosition(int size) {
    int position = size - 1;
    if (position < 0) {
      throw Panic.index(-1, size);
    }
    return position;
  }

  /** Whether the array holds these elements and no others, for this list alone. */
  final boolean fillsItsArray() {
    return backing == PRIVATE && size == capacity();
  }

  /** For a list around an array that is another's: it neither changes that nor grows on it. */
  final L onlyLooking() {
    alias();
    tail = false;
    return self();
  }

  /** Makes room for appends that are sure to come, unless they would not be in place anyway. */
  public final L reserve(long count) {
    long needed = size + Math.min(count, MOST_RESERVED);
    if (offset + needed > capacity() && !aliased && tail) {
      moveTo(newArray(size == 0 ? (int) needed : Math.max((int) needed, grown(size))));
      plain = true;
    }
    return self();
  }

  /** A list of these elements and that many yet to be written, which are zero if it had none. */
  final L lengthened(long count) {
    if (count <= 0) {
      return self();
    }
    int extra = checkedCount(count);
    L result = size == 0 ? on(newArray(extra), 0) : withRoom(extra, true);
    result.size += extra;
    return result;
  }

  /** This list or one with its elements, that the caller may lengthen by that many. */
  final L withRoom(int extra, boolean owned) {
    long needed = (long) size + extra;
    boolean fits = offset + needed <= capacity();
    if (owned && !aliased) {
      if (!fits || !tail) {
        makeRoom(needed);
        plain = true;
      }
      return self();
    }
    if (size < WORTH_SHARING) {
      return copy(0, size, extra == 1 ? size + 1 : grown(needed));
    }
    if (fits && claimTail()) {
      L longer = view(0, size);
      longer.tail = true;
      return longer;
    }
    return copy(0, size, fits ? size + extra : grown(needed));
  }

  /** A queue that has crept to the end of its array goes back to the start, which is in cache. */
  private void makeRoom(long needed) {
    int grown = grown(needed);
    boolean suits = needed + (needed >> 1) <= capacity() && capacity() >> 1 <= grown;
    if (backing != PRIVATE || !suits) {
      moveTo(newArray(grown));
      return;
    }
    int end = offset + size;
    moveTo(array());
    release(size, end);
  }

  private void moveTo(Object array) {
    if (backing == SHARED) {
      shareElements(0, size);
    }
    System.arraycopy(array(), offset, array, 0, size);
    setArray(array);
    offset = 0;
    backing = PRIVATE;
    tail = true;
  }

  public final L copy() {
    return sliced(0, size);
  }

  /** Unlike {@link #copy}, it leaves this list's array to this list. */
  public final L separateCopy() {
    return copy(0, size, size);
  }

  private L copy(int start, int count, int capacity) {
    Object array = newArray(capacity);
    shareElements(start, start + count);
    System.arraycopy(array(), offset + start, array, 0, count);
    return on(array, count);
  }

  private L view(int start, int count) {
    backing = SHARED;
    plain = false;
    L view = on(array(), count);
    view.offset = offset + start;
    view.backing = SHARED;
    view.tail = view.plain = false;
    return view;
  }

  /** Makes the array this list's alone, before an element is assigned. */
  final void unshare() {
    moveTo(newArray(tail ? grown(size) : size));
    // A task that only passes the list on has no turn, and may be marking it as aliased.
    plain = !aliased && !Sharing.concurrent;
  }

  /** Replaces all that the list holds, for each of its holders to see. */
  public final void refill(Object[] elements) {
    setArray(newArray(elements.length));
    offset = 0;
    size = elements.length;
    backing = PRIVATE;
    tail = true;
    for (int i = 0; i < size; i++) {
      setBoxed(i, elements[i]);
    }
  }

  /** In place, for each holder to see. The new element is yet to be assigned. */
  public final L withOneMore() {
    if (backing != PRIVATE || !tail || offset + size == capacity()) {
      makeRoom(size + 1L);
    }
    size++;
    return self();
  }

  /** In place, for each holder to see. */
  public final void truncate(long length) {
    if (backing == PRIVATE) {
      release((int) length, size);
    } else if (length < size) {
      tail = false;
    }
    size = (int) length;
  }

  public final L concat(L other) {
    return join(other, true);
  }

  public final L concatenated(L other) {
    return join(other, false);
  }

  private L join(L other, boolean owned) {
    int count = other.size;
    L result = withRoom(count, owned);
    other.shareElements(0, count);
    System.arraycopy(other.array(), other.offset, result.array(), result.offset + size, count);
    result.size += count;
    return result;
  }

  /** {@code slice(0, to)}, which is how a stack is popped. */
  public final L keep(long to) {
    // In `long`, as the caller worked it out, so that HotSpot sees the two to be equal.
    if (to != length() - 1 || size - 1 < 0 || !plain) {
      return slice(0, to);
    }
    release(--size);
    return self();
  }

  /** {@code slice(from, length())}, which is how a queue is served. */
  public final L drop(long from) {
    if (from != 1 || size == 0 || aliased || backing != PRIVATE) {
      return slice(from, size);
    }
    release(0);
    plain = false;
    offset++;
    size--;
    return self();
  }

  public final L slice(long from, long to) {
    if (aliased) {
      return sliced(from, to);
    }
    int start = clamp(from, size);
    int end = Math.max(start, clamp(to, size));
    if (plain && start > 0 && end - start <= Math.min(2L * start, WORTH_MOVING)) {
      return movedToStart(start, end - start);
    }
    if (backing != SHARED) {
      release(0, start);
      release(end, size);
    } else if (end < size) {
      tail = false;
    }
    plain &= start == 0;
    offset += start;
    size = end - start;
    return self();
  }

  /** A short window that slides would otherwise creep over all of its array, and out of cache. */
  private L movedToStart(int start, int count) {
    System.arraycopy(array(), start, array(), 0, count);
    release(count, size);
    size = count;
    return self();
  }

  public final L sliced(long from, long to) {
    int start = clamp(from, size);
    int count = Math.max(0, clamp(to, size) - start);
    // Sharing may cost a copy of this whole list, so it is kept for slices nearly as long.
    if (count < WORTH_SHARING || count < size - (size >> 2)) {
      return copy(start, count, count);
    }
    L view = view(start, count);
    view.tail = start + count == size && claimTail();
    return view;
  }

  public final L reverse() {
    L result = writable();
    for (int low = 0, high = size - 1; low < high; low++, high--) {
      result.swap(low, high);
    }
    return result;
  }

  public final L reversed() {
    return copy(0, size, size).reverse();
  }

  public final L sort() {
    L result = writable();
    result.sortInPlace();
    return result;
  }

  public final L sorted() {
    return copy(0, size, size).sort();
  }

  private L writable() {
    return aliased || backing == SHARED ? copy(0, size, size) : self();
  }
}
