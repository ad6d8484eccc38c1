package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.DeepThread;
import java.util.ArrayDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads for the tasks that may recurse, since nothing but a flag can size a virtual one's stack.
 *
 * <p>As many tasks run as there are processors, not counting those that have had to wait.
 */
final class DeepPool {
  /** Once this many are waiting, further tasks get virtual threads after all. */
  private static final int MOST_THREADS = 1000;

  private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();
  private static final long IDLE_NANOS = 1_000_000_000;

  private static final ReentrantLock LOCK = new ReentrantLock();
  private static final ArrayDeque<Runnable> JOBS = new ArrayDeque<>();
  private static final ArrayDeque<Worker> IDLE = new ArrayDeque<>();
  private static int threads;
  private static int running;

  private DeepPool() {}

  /** An urgent job does not queue, because others are waiting for the turn that it has. */
  static void submit(Runnable job, boolean urgent) {
    LOCK.lock();
    try {
      if (urgent) {
        start(job);
      } else {
        JOBS.add(job);
        dispatch();
      }
    } finally {
      LOCK.unlock();
    }
  }

  /** The present thread may block, so no other job is to wait for its own to end. */
  static void stepAside() {
    if (Thread.currentThread() instanceof Worker worker && worker.counted) {
      LOCK.lock();
      try {
        worker.uncount();
      } finally {
        LOCK.unlock();
      }
    }
  }

  private static void dispatch() {
    while (running < PROCESSORS && !JOBS.isEmpty()) {
      start(JOBS.remove());
    }
  }

  private static void start(Runnable job) {
    Worker worker = IDLE.isEmpty() ? newWorker() : IDLE.pop();
    if (worker == null) {
      TaskThreads.start(job);
      return;
    }
    running++;
    worker.counted = true;
    worker.job = job;
    LockSupport.unpark(worker);
  }

  private static Worker newWorker() {
    if (threads >= MOST_THREADS) {
      return null;
    }
    Worker worker = new Worker();
    try {
      worker.start();
    } catch (OutOfMemoryError refusedBySystem) {
      return null;
    }
    threads++;
    return worker;
  }

  private static final class Worker extends DeepThread {
    boolean counted;
    volatile Runnable job;

    Worker() {
      super("mochi-task");
      setDaemon(true);
    }

    @Override
    public void run() {
      while (awaitJob()) {
        job.run();
        LOCK.lock();
        try {
          job = null;
          IDLE.push(this);
          uncount();
        } finally {
          LOCK.unlock();
        }
      }
    }

    void uncount() {
      running -= counted ? 1 : 0;
      counted = false;
      dispatch();
    }

    /** False if none came. The thread then ends, which frees the pages of its stack. */
    private boolean awaitJob() {
      long end = System.nanoTime() + IDLE_NANOS;
      while (job == null && end - System.nanoTime() > 0) {
        LockSupport.parkNanos(this, end - System.nanoTime());
      }
      LOCK.lock();
      try {
        if (job == null) {
          IDLE.removeLastOccurrence(this);
          threads--;
        }
        return job != null;
      } finally {
        LOCK.unlock();
      }
    }
  }
}
