package dev.mochi.runtime;

/** The operations of {@code std/bits}. */
public final class Bits {
  private Bits() {}

  public static long and(long left, long right) {
    return left & right;
  }

  public static long or(long left, long right) {
    return left | right;
  }

  public static long xor(long left, long right) {
    return left ^ right;
  }

  public static long shiftLeft(long bits, long distance) {
    return bits << distance;
  }

  public static long shiftRight(long bits, long distance) {
    return bits >> distance;
  }

  public static long shiftRightUnsigned(long bits, long distance) {
    return bits >>> distance;
  }

  public static long rotateLeft(long bits, long distance) {
    return Long.rotateLeft(bits, (int) distance);
  }

  public static long countOnes(long bits) {
    return Long.bitCount(bits);
  }

  public static long leadingZeros(long bits) {
    return Long.numberOfLeadingZeros(bits);
  }

  public static long trailingZeros(long bits) {
    return Long.numberOfTrailingZeros(bits);
  }
}
