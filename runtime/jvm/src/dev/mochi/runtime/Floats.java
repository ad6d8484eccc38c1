package dev.mochi.runtime;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Rounding, ordering, reading and writing floats. */
public final class Floats {
  private Floats() {}

  public static long whole(double value) {
    return (long) value;
  }

  /** Halves round away from zero. */
  public static double round(double value) {
    double size = Math.abs(value);
    double whole = Math.floor(size);
    return Math.copySign(size - whole >= 0.5 ? whole + 1 : whole, value);
  }

  /** IEEE 754's {@code pow}, which unlike Java's gives 1 for these. */
  public static double pow(double base, double exponent) {
    return base == 1 || base == -1 && Double.isInfinite(exponent) ? 1 : Math.pow(base, exponent);
  }

  /** The exponent is taken apart, so that a power of two is exact. */
  public static double log2(double value) {
    if (!(value > 0) || Double.isInfinite(value)) {
      return Math.log(value);
    }
    if (value < Double.MIN_NORMAL) {
      return log2(value * 0x1p64) - 64;
    }
    int exponent = Math.getExponent(value);
    exponent += Math.scalb(value, -exponent) > 1.5 ? 1 : 0;
    return Math.fma(Math.log(Math.scalb(value, -exponent)), 1.4426950408889634, exponent);
  }

  public static Str fixed(double value, long places) {
    BigDecimal exact = new BigDecimal(value);
    return Str.of(exact.setScale((int) places, RoundingMode.HALF_EVEN).toPlainString());
  }

  public static int compare(double left, double right) {
    return left == right ? 0 : Double.compare(left, right);
  }

  /** The {@link #key} of NaN, which equals nothing and so is never found in a table. */
  static final long NAN_KEY = 0x7ff8000000000000L;

  /** A word that compares as the float does. */
  static long key(double value) {
    return flip(Double.doubleToLongBits(value + 0.0));
  }

  /** Between a float's bits and its key, in either direction. */
  static long flip(long bits) {
    return bits ^ (bits >> 63) >>> 1;
  }

  /** Up to 15 digits and their power of ten are exact, so their quotient is rounded rightly. */
  public static double read(Str digits) {
    long number = 0;
    long scale = 0;
    boolean isShort = digits.length <= 15;
    for (int i = 0; i < digits.length && isShort; i++) {
      int point = digits.at(i);
      if (point >= '0' && point <= '9') {
        number = number * 10 + point - '0';
        scale *= 10;
      } else if (point == '.') {
        scale = 1;
      } else {
        isShort = point == '-' && i == 0;
      }
    }
    if (!isShort) {
      return Double.parseDouble(digits.toString());
    }
    double size = (double) number / Math.max(scale, 1);
    return digits.at(0) == '-' ? -size : size;
  }

  public static Str digits(double positive) {
    String text = Double.toString(positive).replace('E', 'e');
    if (positive < Double.MIN_NORMAL && text.indexOf('e') == "4.9".length()) {
      // Java always gives two digits, even where one reads back.
      String shorter = Math.round(Double.parseDouble(text.substring(0, 3))) + text.substring(3);
      return Str.of(Double.parseDouble(shorter) == positive ? shorter : text);
    }
    return Str.of(text);
  }
}
