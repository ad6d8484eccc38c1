package dev.mochi.runtime.api;

/** A function of four parameters or more. One without a result gives null. */
@FunctionalInterface
public interface FunctionN<R> {
  R apply(Object... arguments);
}
