package dev.mochi.runtime.interop;

import dev.mochi.runtime.Any;
import dev.mochi.runtime.Struct;
import dev.mochi.runtime.Type;
import dev.mochi.runtime.concurrent.Turn;

/** Converts what a Java caller gives a library, and what it gets back. */
public enum Crossing {
  PLAIN,

  /**
   * Where {@code any} stands for a type variable. Java's own objects then stay what they are, so
   * that an {@code Integer} does not come back as a {@code Long}.
   */
  GENERIC;

  /** {@code T} is the class of the type. */
  public <T> T toMochi(Object value, Type type) {
    return Any.known(new ToMochi(this).convert(value, type));
  }

  public <T> T toJava(Object value) {
    return Any.known(new ToJava(this).convert(value));
  }

  /** A record, from the Java values of its fields. */
  public Struct make(Type type, Object[] fields) {
    return (Struct) new ToMochi(this).make(type, fields);
  }

  /** For a thread that may not have the turn, while a task may be changing the value. */
  Object read(Object value) {
    int outer = Turn.enter(Turn.READ);
    try {
      return toJava(value);
    } finally {
      Turn.leave(outer);
    }
  }
}
