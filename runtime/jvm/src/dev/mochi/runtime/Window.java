package dev.mochi.runtime;

import java.util.Objects;

/** A string, list or table: a view of arrays that longer and shorter values may also be using. */
public abstract class Window {
  /** Whether the room past this value's end is its to fill. One value on an array has it. */
  boolean tail;

  Window() {}

  /** Takes the spare room away from this value, for the longer one that is being made of it. */
  final boolean claimTail() {
    if (Sharing.concurrent) {
      return Atomic.TAIL.compareAndSet(this, true, false);
    }
    boolean claimed = tail;
    tail = false;
    return claimed;
  }

  /** Where an index points. A negative one counts from the end. */
  static int position(long index, int length) {
    return Long.compareUnsigned(index, length) < 0 ? (int) index : fromEnd(index, length);
  }

  /**
   * For an index that is not negative, or it is slow. HotSpot moves the JDK's own check out of a
   * counting loop, and no other.
   */
  static int position(int index, int length) {
    try {
      return Objects.checkIndex(index, length);
    } catch (IndexOutOfBoundsException e) {
      return fromEnd(index, length);
    }
  }

  private static int fromEnd(long index, int length) {
    if (index >= 0 || index < -length) {
      throw Panic.index(index, length);
    }
    return (int) index + length;
  }

  /** Where the bound of a slice points. */
  static int clamp(long bound, int length) {
    return (int) (bound < 0 ? Math.max(bound + length, 0) : Math.min(bound, length));
  }
}
