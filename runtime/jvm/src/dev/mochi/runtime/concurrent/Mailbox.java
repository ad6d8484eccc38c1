package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Any;
import dev.mochi.runtime.DeepThread;
import dev.mochi.runtime.Fun;
import dev.mochi.runtime.Panic;
import dev.mochi.runtime.Program;
import dev.mochi.runtime.telemetry.Telemetry;
import java.util.ArrayDeque;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Runs an agent's messages one at a time, in order.
 *
 * <p>It has a thread only while messages are queued, so an idle agent costs no stack. A
 * caller that would wait for an idle agent runs the message itself, which saves two switches. A
 * message's {@code needs} are made of the constants of {@link Turn}.
 */
public final class Mailbox {
  /** How many messages it handles before others get a turn. */
  private static final int BATCH = 256;

  /** How many messages may run one inside another on a shallow stack. */
  private static final int MOST_NESTED = 32;

  /** The caller is null if nothing waits for it. */
  private record Message(Fun body, int needs, Outcome caller) {}

  private final boolean spawned;
  private final ReentrantLock lock = new ReentrantLock();
  private final ArrayDeque<Message> queue = new ArrayDeque<>(1);

  /** Whether some thread is handling its messages, or is about to. */
  private boolean busy;

  /** The thread that is inside one of its messages. */
  private volatile Thread handler;

  private volatile Supervisor.Child supervision;
  private boolean sharesState;

  /** Unless it is spawned, each message has run when {@link #send} returns. */
  public Mailbox(boolean spawned) {
    this.spawned = spawned;
    Activity.holdEnd();
    Telemetry.agentStart(this);
  }

  /** For an agent of another library, made from values that something else still holds. */
  public Mailbox sharingState() {
    sharesState = true;
    return this;
  }

  private Message message(Fun body, int needs, Outcome caller) {
    return new Message(body, sharesState ? Turn.ALONE | needs & Turn.DEEP : needs, caller);
  }

  /** Without a supervisor, a panic in a queued message ends the program. */
  public void send(Fun body, int needs) {
    if (!spawned) {
      call(body, needs);
      return;
    }
    Telemetry.messageSend(this);
    if (claimOrQueue(message(body, needs, null), true)) {
      carryOn();
    }
  }

  /** Sends a message and waits for its result. If it panics, so does this. */
  public <T> T call(Fun body, int needs) {
    Telemetry.messageSend(this);
    Message message = message(body, needs, new Outcome());
    if (handler == Thread.currentThread()) {
      return Any.known(runHere(message, true));
    }
    Strand caller = Strand.current();
    if (spawned) {
      caller.turn.pass();
      if (caller == Strand.PROGRAM) {
        caller.obeyCancellation();
      }
    }
    boolean fits = fits(message, caller);
    boolean claimed = claimOrQueue(message, !fits);
    if (!claimed || !fits) {
      if (claimed) {
        carryOn();
      }
      return message.caller.await();
    }
    caller.forMessage().enter();
    try {
      return Any.known(runHere(message, false));
    } finally {
      caller.enter();
      carryOn();
    }
  }

  private static boolean fits(Message message, Strand strand) {
    boolean isShallow = (message.needs & Turn.DEEP) == 0 && strand.nesting < MOST_NESTED;
    return isShallow || Thread.currentThread() instanceof DeepThread;
  }

  private Object runHere(Message message, boolean isOwn) {
    int outer = Turn.enter(message.needs);
    try {
      return isOwn ? message.body.invoke() : handle(message.body);
    } finally {
      Turn.leave(outer);
    }
  }

  /** The body runs when the program ends, after all messages. */
  public void onClose(Fun body, int needs) {
    Agents.onClose(this, body, needs);
  }

  @Override
  public String toString() {
    return "<mailbox>";
  }

  void supervise(Supervisor.Child child) {
    supervision = child;
  }

  /** Whether it was idle, and is now the caller's to run. */
  private boolean claimOrQueue(Message message, boolean alwaysQueue) {
    lock.lock();
    try {
      boolean claimed = !busy;
      if (claimed) {
        busy = true;
        Agents.oneIsBusy();
      }
      if (alwaysQueue || !claimed) {
        queue.add(message);
      }
      return claimed;
    } finally {
      lock.unlock();
    }
  }

  /** Leaves the rest of the queue to a new thread, or goes idle. */
  private void carryOn() {
    Message first;
    lock.lock();
    try {
      first = queue.peek();
      busy = first != null;
      if (!busy) {
        Agents.oneIsIdle();
        return;
      }
    } finally {
      lock.unlock();
    }
    Activity.start(new Strand(first.needs, null), first.needs, this::handleQueue);
  }

  /** Null if there is none for this thread. The first always is: the thread was chosen for it. */
  private Message next(Strand strand, int handled) {
    lock.lock();
    try {
      Message first = queue.peek();
      boolean suits = first != null && handled < BATCH && (handled == 0 || fits(first, strand));
      return suits ? queue.remove() : null;
    } finally {
      lock.unlock();
    }
  }

  private void handleQueue() {
    Strand strand = Strand.current();
    int handled = 0;
    for (Message message = next(strand, 0); message != null; message = next(strand, ++handled)) {
      strand.turn.changeTo(message.needs);
      try {
        Object result = handle(message.body);
        if (message.caller != null) {
          message.caller.complete(result, null);
        }
      } catch (RuntimeException | Error failure) {
        if (message.caller != null) {
          message.caller.complete(null, failure);
        } else if (supervision == null || !(failure instanceof Panic)) {
          Program.failInBackground(failure);
        }
      }
    }
    carryOn();
  }

  private Object handle(Fun body) {
    Telemetry.messageReceive(this);
    Supervisor.Child child = supervision;
    handler = Thread.currentThread();
    try {
      if (child != null) {
        child.resetIfDue();
      }
      return body.invoke();
    } catch (Panic panic) {
      if (child != null) {
        child.failed(panic);
      }
      throw panic;
    } finally {
      handler = null;
    }
  }
}
