package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Cancelled;
import dev.mochi.runtime.Host;
import dev.mochi.runtime.Program;
import dev.mochi.runtime.Sharing;
import dev.mochi.runtime.telemetry.Telemetry;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Starts threads, and counts those that can make progress. When none can, that is a deadlock. */
public final class Activity {
  private static final long POLL_NANOS = 200_000;

  /** The threads that are not waiting for another, the program's own among them. */
  private static final AtomicInteger UNBLOCKED = new AtomicInteger(1);

  private static final AtomicInteger ASLEEP = new AtomicInteger();

  private static final Ending ENDING = new Ending();

  private static volatile Waiter programsWait;

  private Activity() {}

  public static void sleep(long nanos) {
    Strand strand = Strand.current();
    Waiter waiter = strand.startWaiting(false);
    countAsleep(strand, 1);
    boolean slept = waiter.sleep(nanos);
    countAsleep(strand, -1);
    waiter.resume();
    if (!slept) {
      throw new Cancelled();
    }
  }

  static void countAsleep(Strand strand, int change) {
    ASLEEP.addAndGet(strand.counted ? change : 0);
  }

  /** {@code needs} is what the strand's turn was made with. */
  static void start(Strand strand, int needs, Runnable work) {
    Sharing.expectThreads();
    holdEnd();
    count(1);
    strand.turn.startWith(new Launch(new Counted(strand, work), (needs & Turn.DEEP) != 0));
  }

  static void block(Waiter waiter) {
    if (Thread.currentThread() instanceof Program) {
      programsWait = waiter;
    }
    count(-1);
  }

  static void count(int change) {
    // A thread of Java's could end any wait.
    if (UNBLOCKED.addAndGet(change) == 0 && !Host.isShared()) {
      Exchanges.toBlame(programsWait).wakeAsHopeless();
    }
  }

  /** Agents handle all their messages. Tasks that nothing awaits run until all of them wait. */
  private static void settle() {
    Agents.awaitIdle();
    Turn.PROGRAM.pause();
    while (UNBLOCKED.get() - ASLEEP.get() > 1) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    Turn.PROGRAM.take();
    Agents.awaitIdle();
  }

  /** Keeps the program from ending with work undone. */
  static void holdEnd() {
    Program.setPendingWork(ENDING);
  }

  private record Launch(Counted job, boolean deep) implements Runnable {
    @Override
    public void run() {
      if (deep) {
        DeepPool.submit(job, job.strand.turn.isAlone());
      } else {
        TaskThreads.start(job);
      }
    }
  }

  private record Counted(Strand strand, Runnable work) implements Runnable {
    @Override
    public void run() {
      strand.enter();
      strand.turn.thread = Thread.currentThread();
      try {
        work.run();
      } finally {
        strand.turn.end();
        count(-1);
      }
    }
  }

  private static final class Ending implements Program.PendingWork {
    @Override
    public void settle() {
      try {
        Activity.settle();
      } finally {
        Strand.PROGRAM.revive();
      }
    }

    @Override
    public void interrupt() {
      Strand.PROGRAM.cancel();
    }

    @Override
    public void finish() {
      do {
        settle();
      } while (Agents.closeNext());
      Telemetry.programEnd();
    }

    @Override
    public List<Throwable> takeUnawaited() {
      return Unawaited.takeAll();
    }
  }
}
