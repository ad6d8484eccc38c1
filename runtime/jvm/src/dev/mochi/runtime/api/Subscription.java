package dev.mochi.runtime.api;

/** A {@code sub<T>} that a library has made. */
public interface Subscription<T> {
  /** Waits for the stream's next value. */
  T receive();
}
