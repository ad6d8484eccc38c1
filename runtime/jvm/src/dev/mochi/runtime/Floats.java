package dev.mochi.runtime;

import java.util.Locale;

/** Rounding, ordering, reading and writing floats. */
public final class Floats {
  private Floats() {}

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

  static double parse(Object value) {
    String text = value instanceof Str string ? Strings.trim(string).toString() : "";
    if (isDecimal(text)) {
      return Double.parseDouble(text);
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      case "nan" -> Double.NaN;
      default -> throw Casts.failure(value, Type.FLOAT);
    };
  }

  /** Whether the text is a sign, digits with or without a point, and an exponent. */
  public static boolean isDecimal(String text) {
    int exponent = Math.max(text.indexOf('e'), text.indexOf('E'));
    if (exponent >= 0 && !Numbers.isInteger(text.substring(exponent + 1))) {
      return false;
    }
    int end = exponent < 0 ? text.length() : exponent;
    int digits = 0;
    int points = 0;
    for (int at = text.startsWith("-") || text.startsWith("+") ? 1 : 0; at < end; at++) {
      char unit = text.charAt(at);
      if (unit == '.') {
        points++;
      } else if (unit >= '0' && unit <= '9') {
        digits++;
      } else {
        return false;
      }
    }
    return digits > 0 && points <= 1;
  }

  /** The form of a float that is printed alone. */
  static String text(double value) {
    return format(value, -4, 6, 2);
  }

  /** The form of a float inside a printed container. */
  public static String plain(double value) {
    String text = format(value, Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
    return Double.isFinite(value) && text.indexOf('.') < 0 ? text + ".0" : text;
  }

  /** The shortest digits that read back, with an exponent unless it is from low up to high. */
  private static String format(double value, int low, int high, int exponentWidth) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
    }
    StringBuilder text = new StringBuilder(Double.doubleToRawLongBits(value) < 0 ? "-" : "");
    if (value == 0) {
      return text.append('0').toString();
    }
    Decimal decimal = Decimal.of(Math.abs(value));
    String digits = decimal.digits;
    int exponent = decimal.exponent;
    if (exponent < low || exponent >= high) {
      String power = Integer.toString(Math.abs(exponent));
      text.append(digits.charAt(0)).append(digits.length() > 1 ? "." : "");
      text.append(digits, 1, digits.length()).append(exponent < 0 ? "e-" : "e+");
      text.repeat('0', Math.max(0, exponentWidth - power.length())).append(power);
    } else if (exponent < 0) {
      text.append("0.").repeat('0', -exponent - 1).append(digits);
    } else if (digits.length() <= exponent + 1) {
      text.append(digits).repeat('0', exponent + 1 - digits.length());
    } else {
      text.append(digits, 0, exponent + 1).append('.').append(digits, exponent + 1, digits.length());
    }
    return text.toString();
  }

  /** The first digit counts units of ten to the exponent. */
  private record Decimal(String digits, int exponent) {
    static Decimal of(double positive) {
      String text = Double.toString(positive);
      int e = text.indexOf('E');
      int point = text.indexOf('.');
      String digits = text.substring(0, point) + text.substring(point + 1, e < 0 ? text.length() : e);
      int exponent = point - 1 + (e < 0 ? 0 : Integer.parseInt(text.substring(e + 1)));
      if (positive < Double.MIN_NORMAL && digits.length() == 2) {
        // Java always gives two digits, even where one reads back.
        int rounded = (Integer.parseInt(digits) + 5) / 10;
        if (Double.parseDouble(rounded + "E" + exponent) == positive) {
          return rounded == 10 ? new Decimal("1", exponent + 1) : new Decimal("" + rounded, exponent);
        }
      }
      int start = 0;
      int end = digits.length();
      while (digits.charAt(start) == '0') {
        start++;
      }
      while (digits.charAt(end - 1) == '0') {
        end--;
      }
      return new Decimal(digits.substring(start, end), exponent - start);
    }
  }
}
