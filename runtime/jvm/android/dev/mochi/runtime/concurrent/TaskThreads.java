package dev.mochi.runtime.concurrent;

/** Android has no virtual threads. As they are, this one is a daemon. */
final class TaskThreads {
  private TaskThreads() {}

  static void start(Runnable job) {
    Thread thread = new Thread(job, "mochi-task");
    thread.setDaemon(true);
    thread.start();
  }
}
