package dev.mochi.runtime;

import java.math.BigInteger;

/** The integer operations that can panic. */
public final class Ints {
  private Ints() {}

  // The JVM's own exception for a zero divisor loses its stack trace in hot code.
  public static long divide(long left, long right) {
    if (right == 0) {
      throw Panic.divisionByZero();
    }
    return left / right;
  }

  public static long remainder(long left, long right) {
    if (right == 0) {
      throw Panic.divisionByZero();
    }
    return left % right;
  }

  /** A remainder whose dividend is likely to be below twice the divisor, and so needs no division. */
  public static long wrap(long left, long right) {
    long rest = left < right ? left : left - right;
    return left >= 0 && rest >= 0 && rest < right ? rest : remainder(left, right);
  }

  public static BigInteger divide(BigInteger left, BigInteger right) {
    if (right.signum() == 0) {
      throw Panic.divisionByZero();
    }
    return left.divide(right);
  }

  public static BigInteger remainder(BigInteger left, BigInteger right) {
    if (right.signum() == 0) {
      throw Panic.divisionByZero();
    }
    return left.remainder(right);
  }

  public static long successor(long value) {
    return value == Long.MAX_VALUE ? value : value + 1;
  }

  /** The limit of a loop that counts with {@code int}, and panics before it could overflow. */
  public static int limit(long value) {
    return Math.clamp(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  public static long checkedAdd(long left, long right) {
    long sum = left + right;
    return checked(sum, ((left ^ sum) & (right ^ sum)) < 0);
  }

  public static long checkedSubtract(long left, long right) {
    long difference = left - right;
    return checked(difference, ((left ^ right) & (left ^ difference)) < 0);
  }

  public static long checkedMultiply(long left, long right) {
    long product = left * right;
    return checked(product, Math.multiplyHigh(left, right) != product >> 63);
  }

  public static long checkedDivide(long left, long right) {
    return checked(divide(left, right), left == Long.MIN_VALUE && right == -1);
  }

  public static long checkedNegate(long value) {
    return checked(-value, value == Long.MIN_VALUE);
  }

  public static long checkedAbs(long value) {
    return checked(Math.abs(value), value == Long.MIN_VALUE);
  }

  private static long checked(long result, boolean overflowed) {
    if (overflowed) {
      throw new Panic(Panic.OVERFLOW, "integer overflow");
    }
    return result;
  }
}
