package dev.mochi.runtime;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;

/**
 * Hashes that depend on a secret of the process, so that nobody outside can choose keys that
 * collide. Nothing that a program prints depends on them.
 */
public final class Hashes {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  /** From the clocks, since {@code SecureRandom} would double the time that a program starts in. */
  private static final long SECRET = fold(fold(System.nanoTime()) ^ System.currentTimeMillis());

  private Hashes() {}

  /** Every bit of the word affects every bit of the result. */
  private static long fold(long word) {
    return word * MULTIPLIER ^ Math.multiplyHigh(word, MULTIPLIER);
  }

  /** Adds the hash of a part to that of those before it. */
  public static int mix(int hash, int next) {
    return (Integer.rotateLeft(hash, 5) ^ next) * 0x9E3779B9;
  }

  public static int of(long value) {
    long folded = fold(value ^ SECRET);
    return (int) (folded ^ folded >>> 32);
  }

  public static int of(double value) {
    return of(Floats.key(value));
  }

  public static int of(boolean value) {
    return of(value ? 1L : 0L);
  }

  /** For a value that is only compared with others of its type. The JDK's hashes have no secret. */
  public static int of(Object value) {
    if (value instanceof Long number) {
      return of(number.longValue());
    } else if (value instanceof Double number) {
      return of(number.doubleValue());
    } else if (value instanceof BigInteger number) {
      return ofDigits(number);
    } else if (value instanceof Instant time) {
      return mix(of(time.getEpochSecond()), of(time.getNano()));
    } else if (value instanceof Duration span) {
      return mix(of(span.getSeconds()), of(span.getNano()));
    }
    return value == null ? 0 : value.hashCode();
  }

  private static int ofDigits(BigInteger number) {
    long state = SECRET;
    for (byte digit : number.toByteArray()) {
      state = fold(state ^ digit);
    }
    return of(state);
  }

  /** Three code points fit in a word. */
  static int ofText(Str text) {
    long state = SECRET + text.length;
    int at = 0;
    for (; at < text.length - 2; at += 3) {
      state = fold(state ^ text.at(at) ^ (long) text.at(at + 1) << 21 ^ (long) text.at(at + 2) << 42);
    }
    long rest = 0;
    for (; at < text.length; at++) {
      rest = rest << 21 | text.at(at);
    }
    state = fold(state ^ rest);
    return (int) (state ^ state >>> 32);
  }
}
