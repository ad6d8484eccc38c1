package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Program;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

/** The failures of tasks that nothing has awaited so far, in the order in which they happened. */
final class Unawaited {
  private static final ReentrantLock LOCK = new ReentrantLock();
  private static final Map<Outcome, Throwable> FAILURES = new LinkedHashMap<>();
  private static boolean hasHook;

  private Unawaited() {}

  static void add(Outcome task, Throwable failure) {
    LOCK.lock();
    try {
      FAILURES.put(task, failure);
      // A library has no end of its own, and leaves its host's status alone.
      if (Program.thread() == null && !hasHook) {
        hasHook = true;
        Runtime.getRuntime().addShutdownHook(new Thread(Program::reportUnawaited));
      }
    } finally {
      LOCK.unlock();
    }
  }

  static void remove(Outcome task) {
    LOCK.lock();
    try {
      FAILURES.remove(task);
    } finally {
      LOCK.unlock();
    }
  }

  static List<Throwable> takeAll() {
    LOCK.lock();
    try {
      List<Throwable> all = new ArrayList<>(FAILURES.values());
      FAILURES.clear();
      return all;
    } finally {
      LOCK.unlock();
    }
  }
}
