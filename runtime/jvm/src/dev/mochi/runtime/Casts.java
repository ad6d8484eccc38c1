package dev.mochi.runtime;

import dev.mochi.runtime.std.casts.CastsImpl;

/** {@code value as T}, where the value is an {@code any}. */
public final class Casts {
  private Casts() {}

  /** {@code T} is the class of the type. */
  public static <T> T to(Object value, Type type) {
    return Any.known(Any.of(type.has(value) ? value : CastsImpl.convert(value, type)));
  }

  public static long toInt(Object value) {
    return (Long) (value instanceof Long ? value : CastsImpl.convert(value, Type.INT));
  }

  public static long toInt(double value) {
    if (!(value >= -0x1p63 && value < 0x1p63)) {
      CastsImpl.refuse(value, Type.INT);
    }
    return (long) value;
  }

  public static long toInt(Str text) {
    return parseInt(text, 10);
  }

  public static long parseInt(Str text, long base) {
    if (base < 2 || base > 36) {
      throw new Panic(Panic.CAST, "the base must be from 2 to 36, not " + base);
    }
    Long number = Strings.readInt(Strings.trim(text), base);
    if (number == null) {
      CastsImpl.refuse(text, Type.INT);
    }
    return number;
  }

  public static double toFloat(Object value) {
    return (Double) (value instanceof Double ? value : CastsImpl.convert(value, Type.FLOAT));
  }

  public static boolean toBool(Object value) {
    return (Boolean) (value instanceof Boolean ? value : CastsImpl.convert(value, Type.BOOL));
  }
}
