package dev.mochi.runtime;

import java.security.SecureRandom;

/** Bytes that nobody can predict. */
public final class Entropy {
  private Entropy() {}

  public static LongList bytes(long count) {
    byte[] bytes = new byte[(int) count];
    new SecureRandom().nextBytes(bytes);
    return Strings.unsigned(bytes);
  }
}
