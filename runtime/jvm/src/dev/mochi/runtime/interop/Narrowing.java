package dev.mochi.runtime.interop;

import dev.mochi.runtime.Str;
import dev.mochi.runtime.std.text_forms.TextFormsImpl;

/** From Mochi's numbers and strings to Java's smaller primitives, or a panic. */
public final class Narrowing {
  private Narrowing() {}

  public static int toInt(long value) {
    return (int) within(value, Integer.MIN_VALUE, Integer.MAX_VALUE, "int");
  }

  public static short toShort(long value) {
    return (short) within(value, Short.MIN_VALUE, Short.MAX_VALUE, "short");
  }

  public static byte toByte(long value) {
    return (byte) within(value, Byte.MIN_VALUE, Byte.MAX_VALUE, "byte");
  }

  /** In an array, a byte is data and not a number, so it may be given without a sign. */
  static byte toOctet(long value) {
    return (byte) within(value, Byte.MIN_VALUE, 0xff, "byte");
  }

  /** Rounds, but does not turn a finite number into an infinity. */
  public static float toFloat(double value) {
    if (Float.isInfinite((float) value) && Double.isFinite(value)) {
      throw new Mismatch(Str.of(value) + " does not fit in a Java float");
    }
    return (float) value;
  }

  public static char toChar(Str value) {
    String text = value.toString();
    if (text.length() != 1) {
      throw new Mismatch(TextFormsImpl.shown(value) + " is not one Java char");
    }
    return text.charAt(0);
  }

  private static long within(long value, long least, long most, String type) {
    if (value < least || value > most) {
      throw new Mismatch(value + " does not fit in a Java " + type);
    }
    return value;
  }
}
