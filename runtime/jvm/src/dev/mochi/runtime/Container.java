package dev.mochi.runtime;

import dev.mochi.runtime.std.text_forms.TextFormsImpl;

/** A list, set or map. */
public abstract class Container extends Window {
  int size;

  /** Once set, more than one place may hold this value, so it never again grows in place. */
  boolean aliased;

  /** Implies a list that is not aliased, and has its array to itself from the start. */
  boolean plain;

  Container() {}

  final void alias() {
    aliased = true;
    plain = false;
  }

  public final long length() {
    return size;
  }

  /** For a counting loop, which HotSpot optimises best over {@code int}. */
  public final int size() {
    return size;
  }

  public abstract Type type();

  /** The capacity for a container that has outgrown its arrays. */
  static int grown(long needed) {
    long limit = Integer.MAX_VALUE - 16;
    if (needed > limit) {
      throw new OutOfMemoryError("a container is too long");
    }
    return (int) Math.min(limit, room(needed));
  }

  /** The length of an array for that many elements, which is none if it is negative. */
  static int checkedCount(long count) {
    return count <= 0 ? 0 : (int) Math.min(count, grown(count));
  }

  /** Doubling copies least, but would leave much of a large array unused. */
  static long room(long needed) {
    return needed < 1 << 16 ? Math.max(4, 2 * needed) : needed + (needed >> 1);
  }

  @Override
  public final String toString() {
    return TextFormsImpl.shown(this).toString();
  }
}
