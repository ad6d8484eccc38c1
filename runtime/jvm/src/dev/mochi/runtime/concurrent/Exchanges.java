package dev.mochi.runtime.concurrent;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

/** The waits on channels and subscriptions, from the oldest. They take the blame for a deadlock. */
final class Exchanges {
  private static final ReentrantLock LOCK = new ReentrantLock();
  private static final Set<Waiter> WAITING = new LinkedHashSet<>();

  private Exchanges() {}

  /** As {@link Waiter#block}. */
  static boolean block(Waiter waiter) {
    LOCK.lock();
    try {
      WAITING.add(waiter);
    } finally {
      LOCK.unlock();
    }
    boolean isServed = waiter.block();
    LOCK.lock();
    try {
      WAITING.remove(waiter);
    } finally {
      LOCK.unlock();
    }
    return isServed;
  }

  /** The program's own wait, unless that is for work which is stuck in an exchange. */
  static Waiter toBlame(Waiter programs) {
    LOCK.lock();
    try {
      return WAITING.isEmpty() || WAITING.contains(programs) ? programs : WAITING.iterator().next();
    } finally {
      LOCK.unlock();
    }
  }
}
