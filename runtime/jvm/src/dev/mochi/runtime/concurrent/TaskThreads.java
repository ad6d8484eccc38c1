package dev.mochi.runtime.concurrent;

import java.util.concurrent.ThreadFactory;

/** Gives each task a virtual thread. Android has another version of this class. */
final class TaskThreads {
  private static final ThreadFactory THREADS = Thread.ofVirtual().name("mochi-task").factory();

  private TaskThreads() {}

  static void start(Runnable job) {
    THREADS.newThread(job).start();
  }
}
