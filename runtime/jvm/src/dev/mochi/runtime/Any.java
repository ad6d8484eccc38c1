package dev.mochi.runtime;

import dev.mochi.runtime.std.text_forms.TextFormsImpl;

/**
 * An {@code any} is an {@code Object}: null, {@code Long}, {@code Double}, {@code Boolean} or the
 * value itself. A list or set that is held in one is always marked as aliased.
 */
public final class Any {
  private Any() {}

  public static Object of(long value) {
    return value;
  }

  public static Object of(double value) {
    return value;
  }

  public static Object of(boolean value) {
    return value;
  }

  public static Object of(Object value) {
    return Sharing.shareAny(value);
  }

  public static boolean holds(Object value) {
    return value instanceof Boolean flag ? flag : value != null;
  }

  public static Str str(Object value) {
    return value instanceof Str text ? text : TextFormsImpl.plain(value);
  }

  /** Gives a value the class that it is known to have. */
  @SuppressWarnings("unchecked")
  public static <T> T known(Object value) {
    return (T) value;
  }

  public static <T> T unwrap(T optional) {
    if (optional == null) {
      throw new Panic(Panic.CAST, "a value is needed here, but there is none");
    }
    return optional;
  }
}
