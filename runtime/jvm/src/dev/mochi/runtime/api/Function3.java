package dev.mochi.runtime.api;

/** A function of three parameters. One without a result gives null. */
@FunctionalInterface
public interface Function3<A, B, C, R> {
  R apply(A first, B second, C third);
}
