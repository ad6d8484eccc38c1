package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Program;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One thread's claim to the turn, which is the right to use what tasks share.
 *
 * <p>The compiler says what each task, message and entry from Java needs. The turn is given in the
 * order of asking, and is kept until the next wait. Across a call into Java it is only lent: if the
 * call blocks, {@link Stalls} passes it on.
 */
public final class Turn {
  /** It shares nothing that changes, and so runs beside anything. */
  public static final int NONE = 0;

  /** It only reads what may change, and so runs beside other readers. */
  public static final int READ = 1;

  public static final int ALONE = 2;

  /** Added to one of those: it may recurse, so it wants a deep stack. */
  public static final int DEEP = 4;

  private static final int LEVEL = READ | ALONE;
  private static final int WAS_LENT = 8;
  private static final int UNCHANGED = -1;
  private static final long TAKEN_AWAY = Long.MIN_VALUE;

  private static final ReentrantLock LOCK = new ReentrantLock();
  private static final ArrayDeque<Turn> QUEUE = new ArrayDeque<>();
  private static final Set<Turn> HOLDERS = new HashSet<>();
  private static boolean heldAlone;
  private static volatile boolean wanted;

  /** Until another thread has asked, the program's own needs no atomic operation. */
  private static volatile boolean contested;

  private static volatile boolean alwaysAlone;

  /** The program's own thread has the turn from its start. */
  static final Turn PROGRAM = new Turn(ALONE, false);

  static {
    PROGRAM.thread = Program.thread();
    if (PROGRAM.thread != null) {
      PROGRAM.request();
    }
  }

  /** Whether Java code started its thread. */
  final boolean isGuest;

  /** The number of the call that it is lent for, or 0. It is negative if only guests may ask. */
  final AtomicLong loan = new AtomicLong();

  volatile Thread thread;

  private long calls;
  private int level;
  private volatile boolean held;

  /** Starts its thread, which has no use before it first has the turn. */
  private Runnable launch;

  Turn(int needs, boolean isGuest) {
    this.level = isGuest ? NONE : levelOf(needs);
    this.isGuest = isGuest;
  }

  private static int levelOf(int needs) {
    return alwaysAlone ? ALONE : needs & LEVEL;
  }

  /** For a program that puts an agent in an {@code any}, through which its fields can be read. */
  public static void alwaysAlone() {
    alwaysAlone = true;
  }

  /** Before code whose needs its thread may not have met. The result is for {@link #leave}. */
  public static int enter(int needs) {
    int level = levelOf(needs);
    if (level == NONE) {
      return UNCHANGED;
    }
    Turn turn = Thread.currentThread() instanceof Program ? PROGRAM : Strand.current().turn;
    int outer = turn.level;
    if (turn.isLent()) {
      reclaim(turn);
      outer |= WAS_LENT;
    }
    turn.changeTo(Math.max(level, turn.level));
    return outer;
  }

  public static void leave(int outer) {
    if (outer != UNCHANGED) {
      Turn turn = Thread.currentThread() instanceof Program ? PROGRAM : Strand.current().turn;
      turn.changeTo(outer & LEVEL);
      if ((outer & WAS_LENT) != 0) {
        turn.loan.lazySet(++turn.calls);
      }
    }
  }

  /** Before a call into Java. The result is for {@link #reclaim}. */
  public static Turn lend() {
    return lend(1);
  }

  /** For a request that a Mochi function of this very process might have to answer. */
  public static Turn lendToGuests() {
    return lend(-1);
  }

  /** As {@link #lend}, in a program that may have no Java in it. */
  public static Turn lendForInput() {
    if (contested) {
      Stalls.watch();
    }
    return lend();
  }

  private static Turn lend(int sign) {
    Turn turn = PROGRAM;
    if (!(Thread.currentThread() instanceof Program)) {
      DeepPool.stepAside();
      turn = contested ? Strand.current().turn : null;
    }
    if (turn == null || !turn.isKept()) {
      return null;
    }
    turn.loan.lazySet(sign * ++turn.calls);
    return turn;
  }

  public static void reclaim(Turn turn) {
    if (turn == null) {
      return;
    }
    if (!contested) {
      turn.loan.lazySet(0);
    } else if (turn.loan.getAndSet(0) == TAKEN_AWAY) {
      turn.take();
    }
  }

  private boolean isLent() {
    return loan.get() != 0;
  }

  private boolean isKept() {
    return level != NONE && !isLent();
  }

  /** Before a wait. Whether there was a turn to give up, and so to ask for afterwards. */
  boolean pause() {
    DeepPool.stepAside();
    boolean isKept = isKept();
    if (isKept) {
      release();
    }
    return isKept;
  }

  /** Lets those who are waiting go first. */
  void pass() {
    if (wanted && isKept()) {
      release();
      take();
    }
  }

  /** Gives up what it has, and waits for what is needed next. */
  void changeTo(int needs) {
    int next = isGuest && needs == NONE ? NONE : levelOf(needs);
    if (next != level) {
      end();
      level = next;
      if (next != NONE) {
        take();
      }
    }
  }

  void end() {
    if (level != NONE) {
      release();
    }
  }

  boolean isAlone() {
    return level == ALONE;
  }

  boolean isHeld() {
    return held;
  }

  void startWith(Runnable launch) {
    contested = true;
    if (level == NONE) {
      launch.run();
    } else {
      this.launch = launch;
      request();
    }
  }

  void take() {
    request();
    boolean interrupted = false;
    while (!held) {
      LockSupport.park(this);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      thread.interrupt();
    }
  }

  /** Joins the queue. Any thread may do so for it. Its own is unparked once it has the turn. */
  void request() {
    if (isGuest && !contested) {
      contested = true;
    }
    LOCK.lock();
    try {
      QUEUE.add(this);
      grant();
    } finally {
      LOCK.unlock();
    }
    if (!held) {
      Stalls.wake();
    }
  }

  private void release() {
    LOCK.lock();
    try {
      held = false;
      if (HOLDERS.remove(this)) {
        heldAlone = false;
        grant();
      }
    } finally {
      LOCK.unlock();
    }
  }

  private static void grant() {
    while (!QUEUE.isEmpty() && (QUEUE.peek().isAlone() ? HOLDERS.isEmpty() : !heldAlone)) {
      Turn next = QUEUE.remove();
      Runnable launch = next.launch;
      HOLDERS.add(next);
      heldAlone = next.isAlone();
      next.launch = null;
      next.held = true;
      if (launch != null) {
        launch.run();
      } else if (next.thread != Thread.currentThread()) {
        LockSupport.unpark(next.thread);
      }
    }
    wanted = !QUEUE.isEmpty();
  }

  static boolean isWanted() {
    return wanted;
  }

  static List<Turn> holders() {
    LOCK.lock();
    try {
      return List.copyOf(HOLDERS);
    } finally {
      LOCK.unlock();
    }
  }

  /** Passes the turn on, unless that call has returned. */
  void takeAway(long call) {
    LOCK.lock();
    try {
      boolean mayAsk = call >= 0 || QUEUE.stream().anyMatch(waiting -> waiting.isGuest);
      if (mayAsk && loan.compareAndSet(call, TAKEN_AWAY)) {
        release();
      }
    } finally {
      LOCK.unlock();
    }
  }
}
