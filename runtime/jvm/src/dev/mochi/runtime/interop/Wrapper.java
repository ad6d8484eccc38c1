package dev.mochi.runtime.interop;

import dev.mochi.runtime.Typed;

/** A function or a handle of Mochi's in Java's hands. Given back, it is the same value again. */
abstract class Wrapper {
  final Typed wrapped;
  final Crossing crossing;

  Wrapper(Typed wrapped, Crossing crossing) {
    this.wrapped = wrapped;
    this.crossing = crossing;
  }

  @Override
  public final boolean equals(Object other) {
    return other instanceof Wrapper that && wrapped == that.wrapped;
  }

  @Override
  public final int hashCode() {
    return wrapped.hashCode();
  }

  @Override
  public final String toString() {
    return wrapped.mochiType().toString();
  }
}
