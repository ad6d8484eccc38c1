package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Fun;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/** What the end of a program needs to know of all its agents. */
final class Agents {
  private record Closer(Mailbox mailbox, Fun body, int needs) {}

  private static final ReentrantLock LOCK = new ReentrantLock();
  private static final Waiters IDLE = new Waiters(LOCK, Waiters.FOR_WORK);
  private static final AtomicInteger BUSY = new AtomicInteger();
  private static final Queue<Closer> CLOSERS = new ConcurrentLinkedQueue<>();

  private Agents() {}

  static void oneIsBusy() {
    BUSY.incrementAndGet();
  }

  static void oneIsIdle() {
    if (BUSY.decrementAndGet() == 0) {
      LOCK.lock();
      try {
        IDLE.wakeAll();
      } finally {
        LOCK.unlock();
      }
    }
  }

  static void awaitIdle() {
    LOCK.lock();
    try {
      while (BUSY.get() > 0) {
        IDLE.awaitEvenIfCancelled();
      }
    } finally {
      LOCK.unlock();
    }
  }

  static void onClose(Mailbox mailbox, Fun body, int needs) {
    CLOSERS.add(new Closer(mailbox, body, needs));
  }

  /** Posts the oldest {@code on close} block that has not run. False if there is none. */
  static boolean closeNext() {
    Closer closer = CLOSERS.poll();
    if (closer != null) {
      closer.mailbox.send(closer.body, closer.needs);
    }
    return closer != null;
  }
}
