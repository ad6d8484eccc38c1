package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Fun;
import dev.mochi.runtime.Panic;
import dev.mochi.runtime.Program;
import dev.mochi.runtime.Str;
import dev.mochi.runtime.telemetry.Telemetry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;

/** Puts agents back in their initial state when a message panics. */
public final class Supervisor {
  private final String strategy;
  private final long limit;
  private final ReentrantLock lock = new ReentrantLock();
  private final List<Child> children = new ArrayList<>();
  private long restarts;

  /** The strategy is {@code one_for_one}, {@code one_for_all} or {@code rest_for_one}. */
  public Supervisor(Str strategy, long limit) {
    this.strategy = strategy.toString();
    this.limit = limit;
  }

  /** {@code reset} runs before the agent's next message, when the strategy says that it restarts. */
  public void watch(Mailbox mailbox, Fun reset) {
    Child child = new Child(mailbox, reset);
    lock.lock();
    try {
      children.add(child);
    } finally {
      lock.unlock();
    }
    mailbox.supervise(child);
  }

  private void restart(Child failed, Panic panic) {
    lock.lock();
    try {
      if (restarts++ >= limit) {
        String usedUp = "; the supervisor's limit of " + limit + " restarts is used up";
        Panic fatal = new Panic(panic.code(), panic.getMessage() + usedUp, panic.getCause());
        fatal.setStackTrace(panic.getStackTrace());
        Program.failInBackground(fatal);
        return;
      }
      for (Child child : affected(failed)) {
        child.resetIsDue.set(true);
      }
    } finally {
      lock.unlock();
    }
  }

  private List<Child> affected(Child failed) {
    return switch (strategy) {
      case "one_for_all" -> children;
      case "rest_for_one" -> children.subList(children.indexOf(failed), children.size());
      default -> List.of(failed);
    };
  }

  final class Child {
    private final Mailbox mailbox;
    private final Fun reset;
    private final AtomicBoolean resetIsDue = new AtomicBoolean();

    private Child(Mailbox mailbox, Fun reset) {
      this.mailbox = mailbox;
      this.reset = reset;
    }

    void resetIfDue() {
      if (resetIsDue.getAndSet(false)) {
        Telemetry.agentStop(mailbox, "restart");
        int outer = Turn.enter(Turn.ALONE);
        try {
          reset.invoke();
        } finally {
          Turn.leave(outer);
        }
        Telemetry.agentStart(mailbox);
      }
    }

    void failed(Panic panic) {
      restart(this, panic);
    }
  }
}
