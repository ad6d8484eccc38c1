package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Cancelled;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** A wait for the world outside the program. As with a sleep, it is never a deadlock. */
public final class Outside {
  private Outside() {}

  /** The work may touch nothing that tasks share. It is interrupted if the task is cancelled. */
  public static <T> T await(Callable<T> work) {
    Strand strand = Strand.current();
    Waiter waiter = strand.startWaiting(false);
    FutureTask<T> task =
        new FutureTask<>(work) {
          @Override
          protected void done() {
            waiter.wake();
          }
        };
    Activity.countAsleep(strand, 1);
    TaskThreads.start(task);
    waiter.resume();
    Activity.countAsleep(strand, -1);
    if (task.cancel(true)) {
      throw new Cancelled();
    }
    if (task.state() == Future.State.FAILED && task.exceptionNow() instanceof Error error) {
      throw error;
    }
    return task.resultNow();
  }
}
