package dev.mochi.runtime;

/** Mochi's {@code Option<T>}, as Java callers see it. */
public sealed interface Option<T> {
  record None<T>() implements Option<T> {}

  record Some<T>(T value) implements Option<T> {}
}
