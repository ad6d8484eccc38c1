package dev.mochi.runtime.api;

/** A {@code future<T>} that a library has started. */
public interface Task<T> {
  /** Waits for the result. If the task panicked, so does this. */
  T await();
}
