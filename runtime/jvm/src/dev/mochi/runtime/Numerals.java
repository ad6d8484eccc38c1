package dev.mochi.runtime;

/** Writes an {@code int} in decimal. Digits come from its negative, which every value has. */
final class Numerals {
  private static final int MOST_DIGITS = 19;

  private Numerals() {}

  static int length(long value) {
    long negative = -Math.abs(value);
    int digits = 1;
    for (long power = -10; negative <= power && digits < MOST_DIGITS; power *= 10) {
      digits++;
    }
    return value < 0 ? digits + 1 : digits;
  }

  /** In the {@link #length} bytes before {@code end}. */
  static void write(long value, byte[] bytes, int end) {
    long rest = -Math.abs(value);
    for (; rest <= -10; rest /= 10) {
      bytes[--end] = (byte) ('0' - rest % 10);
    }
    bytes[--end] = (byte) ('0' - rest);
    if (value < 0) {
      bytes[end - 1] = '-';
    }
  }
}
