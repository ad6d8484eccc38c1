package dev.mochi.runtime;

/**
 * A set, in the order of insertion. As with lists, {@code add} is given a set that its caller owns.
 *
 * @param <T> documents the element type; numbers and booleans are stored unboxed
 */
public final class MochiSet<T> extends Table {
  public MochiSet(Type type) {
    super(type);
  }

  private MochiSet(MochiSet<T> other) {
    super(other);
  }

  public MochiSet<T> add(long element) {
    return aliased ? added(element) : with(element, true);
  }

  public MochiSet<T> add(Object element) {
    return aliased ? added(element) : with(element, true);
  }

  public MochiSet<T> added(long element) {
    return with(element, false);
  }

  public MochiSet<T> added(Object element) {
    return with(element, false);
  }

  private MochiSet<T> with(long element, boolean inPlace) {
    if (entry(element) >= 0) {
      return inPlace ? this : copy();
    }
    MochiSet<T> result = extensible(inPlace);
    result.insert(element);
    return result;
  }

  private MochiSet<T> with(Object element, boolean inPlace) {
    int hash = type.key.hash(element);
    if (entry(element, hash) >= 0) {
      return inPlace ? this : copy();
    }
    MochiSet<T> result = extensible(inPlace);
    result.insert(element, hash);
    return result;
  }

  /** In constant time, on the same arrays. */
  public MochiSet<T> copy() {
    MochiSet<T> copy = new MochiSet<>(this);
    copy.tail = claimTail();
    return copy;
  }

  /** Adds in place, for each of the set's holders to see. */
  public void include(Object element) {
    if (type.key.isWord) {
      with(Words.key(element), true);
    } else {
      with(element, true);
    }
  }

  private MochiSet<T> extensible(boolean inPlace) {
    MochiSet<T> result = inPlace ? this : new MochiSet<>(this);
    if (inPlace ? !tail : !claimTail()) {
      result.resize(size + 4);
    }
    return result;
  }

  /** The element must have the set's element type. */
  public MochiSet<T> addBoxed(Object element) {
    return type.key.isWord ? add(Words.key(element)) : add(element);
  }

  /** {@code L} is the class of a list of the element type. */
  @SuppressWarnings("unchecked")
  public <L> L items() {
    return (L) keysIn(stored());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof MochiSet<?> && Values.equal(this, other);
  }

  @Override
  public int hashCode() {
    return Values.hash(this);
  }
}
