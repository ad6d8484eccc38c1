package dev.mochi.runtime;

import java.time.Duration;
import java.time.Instant;

/** {@code time} and {@code duration}. Both hold what 64 bits of nanoseconds can. */
public final class Times {
  private static final long SECOND = 1_000_000_000;

  private Times() {}

  public static Instant time(long nanos) {
    return Instant.ofEpochSecond(0, nanos);
  }

  public static Duration duration(long nanos) {
    return Duration.ofNanos(nanos);
  }

  public static long nanos(Instant time) {
    return time.getEpochSecond() * SECOND + time.getNano();
  }

  public static long nanos(Duration duration) {
    return duration.getSeconds() * SECOND + duration.getNano();
  }
}
