package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Panic;
import java.util.ArrayDeque;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A condition of a lock, which every method needs held. Unlike the JDK's it takes part in finding
 * deadlocks, and a scope can cancel a wait on it.
 */
final class Waiters {
  static final String FOR_WORK = "this waits for a task that can never finish";

  private final ReentrantLock lock;
  private final String whenStuck;
  private final ArrayDeque<Waiter> waiting = new ArrayDeque<>(1);

  Waiters(ReentrantLock lock, String whenStuck) {
    this.lock = lock;
    this.whenStuck = whenStuck;
  }

  void await() {
    Strand strand = Strand.current();
    await(strand.startWaiting(strand.counted));
  }

  void awaitEvenIfCancelled() {
    Strand strand = Strand.current();
    await(new Waiter(strand.counted, strand.turn));
  }

  private void await(Waiter waiter) {
    waiting.add(waiter);
    lock.unlock();
    try {
      if (!(whenStuck.equals(FOR_WORK) ? waiter.block() : Exchanges.block(waiter))) {
        throw new Panic(Panic.GENERAL, "deadlock: " + whenStuck);
      }
    } finally {
      lock.lock();
    }
  }

  void wakeOne() {
    boolean woken = false;
    while (!woken && !waiting.isEmpty()) {
      woken = waiting.remove().wake();
    }
  }

  void wakeAll() {
    while (!waiting.isEmpty()) {
      waiting.remove().wake();
    }
  }
}
