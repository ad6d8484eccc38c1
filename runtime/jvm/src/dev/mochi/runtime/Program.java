package dev.mochi.runtime;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** Runs a Mochi program, and gives it its arguments and environment. */
public final class Program extends DeepThread {
  private static final long FLUSH_MILLIS = 50;

  /** While tests run, an exit would pass off those after it as a success. */
  static boolean testing;

  /** The running test's first failure that no caller waited for. */
  static final AtomicReference<Throwable> STRAY = new AtomicReference<>();

  private static String[] arguments = {};
  private static Program thread;
  private static volatile PendingWork pendingWork;

  private final Runnable body;

  private Program(Runnable body) {
    super("mochi");
    this.body = body;
  }

  /** Runs the body on a deep stack. A failure ends the process with status 1. */
  public static void launch(Runnable body, String[] arguments) {
    Program.arguments = arguments;
    Console.buffer();
    Program program = new Program(body);
    thread = program;
    program.start();
    try {
      // Output reaches a terminal or a log in good time, without a system call for each line.
      while (program.isAlive()) {
        program.join(FLUSH_MILLIS);
        Console.flushIfIdle();
      }
    } catch (InterruptedException e) {
      throw fail(e);
    }
    Console.flush();
    Os.finish(reportUnawaited() ? 1 : 0, Sharing.concurrent);
  }

  /** Null when Java code is the program. */
  public static Thread thread() {
    return thread;
  }

  @Override
  public void run() {
    try {
      body.run();
      if (pendingWork != null) {
        pendingWork.finish();
      }
    } catch (Throwable failure) {
      throw fail(failure);
    }
  }

  /** The work of agents and tasks, which the top level may leave undone. */
  public interface PendingWork {
    /** Waits for the work that has been started. */
    void settle();

    /** Ends the program's present or next wait, and every other until it has settled. */
    void interrupt();

    /** Settles, and then closes the agents. */
    void finish();

    /** The failures of tasks that nothing has awaited. Each is given once. */
    List<Throwable> takeUnawaited();
  }

  public static void setPendingWork(PendingWork work) {
    if (pendingWork == null) {
      pendingWork = work;
    }
  }

  static void settlePendingWork() {
    if (pendingWork != null) {
      pendingWork.settle();
    }
  }

  /** Whether there was any failure to report. */
  public static boolean reportUnawaited() {
    if (pendingWork == null) {
      return false;
    }
    List<Throwable> failures = pendingWork.takeUnawaited();
    for (Throwable failure : failures) {
      Console.writeError(Failures.report(failure));
    }
    return !failures.isEmpty();
  }

  /** For a failure that no caller waits for. A library leaves its host's process running. */
  public static void failInBackground(Throwable failure) {
    if (testing) {
      STRAY.compareAndSet(null, failure);
      pendingWork.interrupt();
    } else if (Console.isBuffered()) {
      throw fail(failure);
    } else {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    }
  }

  /** Reports a failure that nothing caught, and ends the process. */
  public static Error fail(Throwable failure) {
    reportUnawaited();
    Console.writeError(Failures.report(failure));
    return end(1);
  }

  /** Never returns. The result lets the caller say so to javac, by throwing it. */
  public static Error exit(long status) {
    if (testing) {
      throw new ExpectationFailure(Str.of("exit(" + status + ") was called during the tests"));
    }
    if (thread == null) {
      throw new Exit(status);
    }
    return end(status);
  }

  static Error end(long status) {
    Console.flush();
    Os.exit(reportUnawaited() && status == 0 ? 1 : (int) status);
    return new AssertionError();
  }

  public static RefList<Str> arguments() {
    RefList<Str> list = RefList.of(Type.STRING);
    for (String argument : arguments) {
      list = list.append(Str.of(argument));
    }
    return list;
  }

  public static Str environment(Str name) {
    String value = System.getenv(name.toString());
    return value == null ? null : Str.of(value);
  }
}
