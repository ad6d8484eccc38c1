package dev.mochi.runtime;

import dev.mochi.runtime.std.comparing.ComparingImpl;
import dev.mochi.runtime.std.walks.WalksImpl;

/** Equality, hashing and order by content. Only the commonest cases are settled here. */
public final class Values {
  private Values() {}

  public static boolean equal(Object left, Object right) {
    if (left == null || right == null) {
      return left == right;
    }
    if (left instanceof Str text) {
      return text.equals(right);
    }
    if (left instanceof Long first && right instanceof Long second) {
      return first.longValue() == second.longValue();
    }
    return ComparingImpl.equal(left, right);
  }

  public static int hash(Object value) {
    return Hashes.of(ComparingImpl.hash(value));
  }

  /** The total order. NaN comes after every other number. */
  public static int compare(Object left, Object right) {
    if (left instanceof Str first && right instanceof Str second) {
      return first.compareTo(second);
    }
    if (left instanceof Ordered first && right != null && left.getClass() == right.getClass()) {
      return first.mochiCompare(right);
    }
    if (left instanceof Long first && right instanceof Long second) {
      return Long.compare(first, second);
    }
    return Long.signum(ComparingImpl.compare(left, right));
  }

  /** As {@link #compare}, but NaN if either is, so that no comparison with 0 holds. */
  public static double order(Object left, Object right) {
    return isNaN(left) || isNaN(right) ? Double.NaN : compare(left, right);
  }

  private static boolean isNaN(Object value) {
    return value instanceof Double number && number.isNaN();
  }

  /** What a table keeps of a key, and gives out of it. */
  static Object snapshot(Object key, Type type) {
    if (!type.changes() || key instanceof Str) {
      return Any.of(key);
    }
    if (key instanceof MochiSet<?> set) {
      return Any.of(set.copy());
    }
    boolean isFlat = key instanceof MochiList<?> list && !list.element().changes();
    return Any.of(isFlat ? ((MochiList<?>) key).copy() : WalksImpl.snapshot(key));
  }

  /** A record that the compiler has given its own, unboxed comparison. */
  public interface Ordered {
    /** The other value is of the same class. */
    int mochiCompare(Object other);
  }
}
