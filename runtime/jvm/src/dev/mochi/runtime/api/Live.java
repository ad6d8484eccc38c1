package dev.mochi.runtime.api;

import dev.mochi.runtime.Casts;
import dev.mochi.runtime.Struct;
import dev.mochi.runtime.Type;
import dev.mochi.runtime.concurrent.Turn;
import dev.mochi.runtime.interop.Crossing;

/**
 * An agent, or a record that its library changes in place. It stands for the Mochi value itself, so
 * each side sees what the other does. Any thread may use it.
 */
public abstract class Live {
  private final Crossing crossing;
  private volatile Struct value;

  protected Live(Crossing crossing, Struct value) {
    this.crossing = crossing;
    this.value = value;
  }

  protected Live(Crossing crossing, Type type, Object[] fields) {
    this(crossing, crossing.make(type, fields));
  }

  /** For the runtime. A generic record changes its class to the one that the callee has. */
  public static Struct valueOf(Live live, Type type) {
    Struct now = live.value;
    if (type != Type.ANY && now.mochiShape() != type) {
      int outer = Turn.enter(Turn.ALONE);
      try {
        live.value = now = Casts.to(live.value, type);
      } finally {
        Turn.leave(outer);
      }
    }
    return now;
  }

  protected static <T> T get(Live live, int position) {
    int outer = Turn.enter(Turn.READ);
    try {
      return live.crossing.toJava(live.value.mochiField(position));
    } finally {
      Turn.leave(outer);
    }
  }

  protected static void set(Live live, int position, Object given) {
    int outer = Turn.enter(Turn.ALONE);
    try {
      Type type = live.value.mochiShape().part(position);
      live.value.mochiSet(position, live.crossing.toMochi(given, type));
    } finally {
      Turn.leave(outer);
    }
  }

  @Override
  public final boolean equals(Object other) {
    int outer = Turn.enter(Turn.READ);
    try {
      return other instanceof Live that && value.equals(that.value);
    } finally {
      Turn.leave(outer);
    }
  }

  @Override
  public final int hashCode() {
    int outer = Turn.enter(Turn.READ);
    try {
      return value.hashCode();
    } finally {
      Turn.leave(outer);
    }
  }

  @Override
  public final String toString() {
    int outer = Turn.enter(Turn.READ);
    try {
      return value.toString();
    } finally {
      Turn.leave(outer);
    }
  }
}
