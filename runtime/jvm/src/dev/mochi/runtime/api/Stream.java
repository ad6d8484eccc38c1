package dev.mochi.runtime.api;

import java.util.concurrent.Flow;

/** A {@code stream<T>} that a library has made. */
public interface Stream<T> extends Flow.Publisher<T> {
  /** Gives the value to every subscriber, and never waits. */
  void emit(T value);
}
