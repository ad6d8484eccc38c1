package dev.mochi.runtime;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** For programs with threads. Apart, because the first handle costs several milliseconds. */
final class Atomic {
  static final VarHandle TAIL;

  static {
    try {
      TAIL = MethodHandles.lookup().findVarHandle(Window.class, "tail", boolean.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private Atomic() {}
}
