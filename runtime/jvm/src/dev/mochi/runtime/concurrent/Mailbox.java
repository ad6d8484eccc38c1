package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Casts;
import dev.mochi.runtime.Fun;
import dev.mochi.runtime.Panic;
import dev.mochi.runtime.Program;
import dev.mochi.runtime.telemetry.Telemetry;
import java.util.ArrayDeque;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Runs an agent's messages one at a time, in order.
 *
 * <p>It has a virtual thread only while messages are queued, so an idle agent costs no stack. A
 * caller that would wait for an idle agent runs the message itself, which saves two switches.
 */
public final class Mailbox {
  /** The caller is null if nothing waits for it. */
  private record Message(Fun body, Outcome caller) {}

  private final boolean spawned;
  private final ReentrantLock lock = new ReentrantLock();
  private final ArrayDeque<Message> queue = new ArrayDeque<>(1);

  /** Whether some thread is handling its messages, or is about to. */
  private boolean busy;

  /** The thread that is inside one of its messages. */
  private volatile Thread handler;

  private volatile Supervisor.Child supervision;

  /** Unless it is spawned, each message has run when {@link #send} returns. */
  public Mailbox(boolean spawned) {
    this.spawned = spawned;
    Activity.holdEnd();
    Telemetry.agentStart(this);
  }

  /** Without a supervisor, a panic in a queued message ends the program. */
  public void send(Fun body) {
    if (!spawned) {
      call(body);
      return;
    }
    Telemetry.messageSend(this);
    if (claimOrQueue(new Message(body, null), true)) {
      startThread();
    }
  }

  /** Sends a message and waits for its result. If it panics, so does this. */
  public <T> T call(Fun body) {
    Telemetry.messageSend(this);
    if (handler == Thread.currentThread()) {
      return Casts.known(body.invoke());
    }
    Outcome reply = new Outcome();
    if (!claimOrQueue(new Message(body, reply), false)) {
      return reply.await();
    }
    // A message is not part of its sender's scope, and is not cancelled with it.
    Strand caller = Strand.current();
    new Strand(caller.counted, null).enter();
    try {
      return Casts.known(handle(body));
    } finally {
      caller.enter();
      if (!release()) {
        startThread();
      }
    }
  }

  /** The body runs when the program ends, after all messages. */
  public void onClose(Fun body) {
    Agents.onClose(this, body);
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

  /** Goes idle, unless there are messages. */
  private boolean release() {
    lock.lock();
    try {
      busy = !queue.isEmpty();
      if (!busy) {
        Agents.oneIsIdle();
      }
      return !busy;
    } finally {
      lock.unlock();
    }
  }

  /** Null, having gone idle, if there is none. */
  private Message next() {
    lock.lock();
    try {
      return queue.isEmpty() && release() ? null : queue.remove();
    } finally {
      lock.unlock();
    }
  }

  private void startThread() {
    Activity.start(new Strand(true, null), this::handleQueue);
  }

  private void handleQueue() {
    for (Message message = next(); message != null; message = next()) {
      try {
        Object result = handle(message.body);
        if (message.caller != null) {
          message.caller.complete(result, null);
        }
      } catch (RuntimeException | Error failure) {
        if (message.caller != null) {
          message.caller.complete(null, Activity.ofTask(failure));
        } else if (supervision == null || !(failure instanceof Panic)) {
          Program.failInBackground(Activity.ofTask(failure));
        }
      }
    }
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
