package dev.mochi.runtime;

/** Any function value. Each function type is an interface that adds an unboxed {@code call}. */
public interface Fun extends Typed {
  /** The arguments have the parameters' types. A function without a result gives null. */
  Object invoke(Object... arguments);
}
