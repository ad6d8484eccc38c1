package dev.mochi.runtime.concurrent;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** One wait of one thread. */
final class Waiter {
  private final Thread thread = Thread.currentThread();
  private final AtomicBoolean over = new AtomicBoolean();

  /** Whether the thread is left out of {@link Activity}'s count while it waits. */
  private final boolean blocks;

  /** The turn that it gave up to wait, or null. */
  private final Turn turn;

  private volatile boolean hopeless;

  Waiter(boolean blocks, Turn turn) {
    this.blocks = blocks;
    this.turn = turn.pause() ? turn : null;
  }

  /** False if it was over already. */
  boolean wake() {
    // Counted before it can run, so that the count is never too low.
    count(1);
    if (!over.compareAndSet(false, true)) {
      count(-1);
      return false;
    }
    // Asking here keeps the order of waking, and spares the thread a second wait.
    if (turn != null) {
      turn.request();
    } else {
      LockSupport.unpark(thread);
    }
    return true;
  }

  void wakeAsHopeless() {
    hopeless = true;
    wake();
  }

  /** False if it was woken because nothing could ever end the wait. */
  boolean block() {
    if (blocks) {
      Activity.block(this);
    }
    resume();
    return !hopeless;
  }

  /** Returns once the wait is over, and the turn is back. */
  void resume() {
    boolean interrupted = false;
    while (!over.get() || turn != null && !turn.isHeld()) {
      LockSupport.park(this);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      thread.interrupt();
    }
  }

  /** False if it was woken early. */
  boolean sleep(long nanos) {
    long start = System.nanoTime();
    for (long left = nanos; left > 0 && !over.get(); left = nanos - (System.nanoTime() - start)) {
      LockSupport.parkNanos(this, left);
    }
    return wake();
  }

  private void count(int change) {
    if (blocks) {
      Activity.count(change);
    }
  }
}
