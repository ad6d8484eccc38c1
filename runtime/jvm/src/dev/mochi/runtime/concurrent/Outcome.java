package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Any;
import java.util.concurrent.locks.ReentrantLock;

/** The result or the failure of work on another thread, once there is one. */
final class Outcome {
  private final ReentrantLock lock = new ReentrantLock();
  private final Waiters waiters = new Waiters(lock, Waiters.FOR_WORK);
  private boolean known;
  private Object result;
  private Throwable failure;

  void complete(Object result, Throwable failure) {
    lock.lock();
    try {
      // Several threads may ask for it.
      this.result = Any.of(result);
      this.failure = failure;
      known = true;
      waiters.wakeAll();
    } finally {
      lock.unlock();
    }
  }

  <T> T await() {
    lock.lock();
    try {
      while (!known) {
        waiters.await();
      }
      if (failure != null) {
        Unawaited.remove(this);
        throw rethrow(failure);
      }
      return Any.known(result);
    } finally {
      lock.unlock();
    }
  }

  /** Mochi code throws nothing that is checked. */
  static RuntimeException rethrow(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    throw (RuntimeException) failure;
  }
}
