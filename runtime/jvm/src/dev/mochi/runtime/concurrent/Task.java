package dev.mochi.runtime.concurrent;

import dev.mochi.runtime.Cancelled;
import dev.mochi.runtime.Fun;
import dev.mochi.runtime.Type;

/** A {@code future}: a function that runs on a thread of its own. */
public final class Task<T> extends Handle {
  private final Outcome outcome = new Outcome();

  private Task(Type type) {
    super(type);
  }

  /** {@code needs} is made of the constants of {@link Turn}. */
  public static <T> Task<T> start(Type type, Fun body, int needs) {
    Task<T> task = new Task<>(type);
    Scope scope = Strand.current().scope;
    Strand strand = new Strand(needs, scope);
    if (scope != null) {
      scope.admit(strand);
    }
    Activity.start(strand, needs, new Work(body, task.outcome, scope));
    return task;
  }

  /** If the task panicked, so does this. */
  public T await() {
    return outcome.await();
  }

  private record Work(Fun body, Outcome outcome, Scope scope) implements Runnable {
    @Override
    public void run() {
      Object result = null;
      Throwable failure = null;
      try {
        result = body.invoke();
      } catch (RuntimeException | Error e) {
        failure = e;
      }
      if (scope != null) {
        scope.leave(Strand.current(), failure);
      } else if (failure != null && !(failure instanceof Cancelled)) {
        Unawaited.add(outcome, failure);
      }
      outcome.complete(result, failure);
    }
  }
}
