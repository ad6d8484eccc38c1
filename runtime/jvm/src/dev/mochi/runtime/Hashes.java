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

  /** The same however wide the string's array is. One short loop, since it is compiled in line. */
  static int ofText(Str text) {
    long state = SECRET + text.length;
    long word = 0;
    for (int at = 0; at < text.length; at++) {
      int point = text.at(at);
      if (point > 0xff) {
        // The word ends here too, or its first bytes could be shifted out unseen.
        state = fold(fold(state ^ word) ^ point ^ (long) at << 32);
        word = 0;
      } else if ((at & 7) == 7) {
        state = fold(state ^ word << 8 ^ point);
        word = 0;
      } else {
        word = word << 8 | point;
      }
    }
    state = fold(state ^ word);
    return (int) (state ^ state >>> 32);
  }
}
