package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Cancelled;
import dev.mochi.runtime.Program;

/** What a thread is running on behalf of: the program, one task, or one agent's messages. */
final class Strand {
  private static final ThreadLocal<Strand> CURRENT = new ThreadLocal<>();

  static final Strand PROGRAM = new Strand(true, Turn.PROGRAM, 0);

  /** Whether {@link Activity} counts its thread. It does not count those that Java code starts. */
  final boolean counted;

  final Turn turn;

  /** How many agents' messages are running below this one, on the same stack. */
  final int nesting;

  /** The scope that new tasks join. Only the strand's own thread uses it. */
  Scope scope;

  private volatile boolean cancelled;
  private volatile Waiter waiter;

  /** For a thread that is yet to be started. */
  Strand(int needs, Scope scope) {
    this(true, new Turn(needs, false), 0);
    this.scope = scope;
  }

  private Strand(boolean counted, Turn turn, int nesting) {
    this.counted = counted;
    this.turn = turn;
    this.nesting = nesting;
  }

  static Strand current() {
    Strand strand = CURRENT.get();
    if (strand == null) {
      boolean isProgram = Thread.currentThread() instanceof Program;
      strand = isProgram ? PROGRAM : new Strand(false, new Turn(Turn.NONE, true), 0);
      strand.turn.thread = Thread.currentThread();
      strand.enter();
    }
    return strand;
  }

  /** A message is not part of its sender's scope, and is not cancelled with it. */
  Strand forMessage() {
    return new Strand(counted, turn, nesting + 1);
  }

  void enter() {
    CURRENT.set(this);
  }

  /** Ends its present or next wait, and with that the task. */
  void cancel() {
    cancelled = true;
    Waiter waiting = waiter;
    if (waiting != null) {
      waiting.wake();
    }
  }

  /** For the program's own, which goes on to the next test. */
  void revive() {
    cancelled = false;
  }

  void obeyCancellation() {
    if (cancelled) {
      throw new Cancelled();
    }
  }

  /** Gives up the turn. Throws instead if it is cancelled. */
  Waiter startWaiting(boolean blocks) {
    obeyCancellation();
    Waiter next = new Waiter(blocks, turn);
    waiter = next;
    if (cancelled) {
      next.wake();
    }
    return next;
  }
}
