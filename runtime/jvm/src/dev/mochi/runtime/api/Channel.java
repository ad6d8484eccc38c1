package dev.mochi.runtime.api;

/** A {@code chan<T>} that a library has made. */
public interface Channel<T> {
  /** Waits while the channel is full. */
  void send(T value);

  /** Waits while the channel is empty. */
  T receive();
}
