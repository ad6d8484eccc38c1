package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Host;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Takes the turn from a thread that is blocked inside Java, perhaps until another has had the turn.
 *
 * <p>If every call gave it up, {@code total = total + Math.abs(n)} could lose another task's sum.
 */
final class Stalls extends Thread {
  private static final long POLL_NANOS = 250_000;
  private static final long LOOK_NANOS = 10_000_000;
  private static final long PATIENCE_NANOS = 1_000_000_000;

  private static final Stalls WATCHER = new Stalls();
  private static final AtomicBoolean STARTED = new AtomicBoolean();
  private static volatile boolean idle;

  /** A call that was in progress at the last poll. */
  private static final class Sighting {
    final long call;
    final long since = System.nanoTime();
    long lookedAt = since;
    StackTraceElement nativeFrame;

    Sighting(long call) {
      this.call = call;
    }
  }

  private Map<Turn, Sighting> sightings = new HashMap<>();

  private Stalls() {
    super("mochi-stalls");
    setDaemon(true);
  }

  static void watch() {
    if (!STARTED.get() && STARTED.compareAndSet(false, true)) {
      WATCHER.start();
    }
  }

  /** Somebody has begun to wait for the turn. */
  static void wake() {
    if (Host.isShared()) {
      watch();
    }
    if (idle) {
      LockSupport.unpark(WATCHER);
    }
  }

  @Override
  public void run() {
    while (true) {
      idle = true;
      if (!Turn.isWanted()) {
        sightings.clear();
        LockSupport.park(this);
      }
      idle = false;
      poll();
      LockSupport.parkNanos(this, POLL_NANOS);
    }
  }

  private void poll() {
    Map<Turn, Sighting> earlier = sightings;
    sightings = new HashMap<>();
    for (Turn holder : Turn.holders()) {
      long call = holder.loan.get();
      // A shutdown hook must not wait for a program that will never wait again.
      if (holder.thread != null && (call != 0 || Host.isClosing())) {
        Sighting last = earlier.get(holder);
        Sighting sighting = last != null && last.call == call ? last : new Sighting(call);
        sightings.put(holder, sighting);
        if (isStalled(holder.thread, sighting)) {
          holder.takeAway(call);
        }
      }
    }
  }

  /** A thread that waits in a system call looks runnable, so its stack is looked at twice. */
  private static boolean isStalled(Thread thread, Sighting sighting) {
    long now = System.nanoTime();
    if (thread.getState() != State.RUNNABLE || now - sighting.since > PATIENCE_NANOS) {
      return true;
    }
    if (now - sighting.lookedAt < LOOK_NANOS) {
      return false;
    }
    StackTraceElement[] frames = thread.getStackTrace();
    StackTraceElement before = sighting.nativeFrame;
    sighting.lookedAt = System.nanoTime();
    sighting.nativeFrame = frames.length > 0 && mayBlock(frames) ? frames[0] : null;
    return before != null && before.equals(sighting.nativeFrame);
  }

  private static boolean mayBlock(StackTraceElement[] frames) {
    for (StackTraceElement frame : frames) {
      if (frame.getMethodName().equals("loadClass")) {
        return false;
      }
    }
    return frames[0].isNativeMethod() && !frames[0].getClassName().startsWith("java.lang.");
  }
}
