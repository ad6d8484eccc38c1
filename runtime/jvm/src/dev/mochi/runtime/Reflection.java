package dev.mochi.runtime;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;

/** How the standard library looks into an {@code any}. ir/intrinsics.py says what each gives. */
public final class Reflection {
  private Reflection() {}

  public static long kind(Object value) {
    if (value instanceof Long) {
      return Kind.INT;
    } else if (value instanceof Str) {
      return Kind.STRING;
    } else if (value instanceof Double) {
      return Kind.FLOAT;
    } else if (value instanceof Container) {
      return value instanceof Table table ? table.type.kind : Kind.LIST;
    }
    return rarerKind(value);
  }

  private static long rarerKind(Object value) {
    if (value == null) {
      return Kind.NONE;
    } else if (value instanceof Boolean) {
      return Kind.BOOL;
    } else if (value instanceof Struct || value instanceof Typed) {
      return type(value).kind;
    } else if (value instanceof BigInteger) {
      return Kind.BIGINT;
    } else if (value instanceof BigRational) {
      return Kind.BIGRAT;
    } else if (value instanceof Instant) {
      return Kind.TIME;
    }
    return value instanceof Duration ? Kind.DURATION : Kind.FOREIGN;
  }

  public static Type type(Object value) {
    if (value instanceof Container container) {
      return container.type();
    }
    return value instanceof Struct record ? record.mochiShape() : ((Typed) value).mochiType();
  }

  public static boolean has(Object value, Type type) {
    return type.has(value);
  }

  public static Object make(Type type, RefList<Object> parts) {
    return Any.of(type.make(array(parts)));
  }

  public static long size(Object value) {
    return value instanceof Container container ? container.size : type(value).size();
  }

  public static Object keyAt(Object value, long position) {
    if (value instanceof Table table) {
      return table.boxedKey(table.entryAt(position));
    }
    return type(value).label(position);
  }

  public static Object valueAt(Object value, long position) {
    if (value instanceof MochiList<?> list) {
      return Any.of(list.boxed(Window.position(position, list.size)));
    } else if (value instanceof MochiMap<?, ?> map) {
      return Any.of(map.boxedValue(map.entryAt(position)));
    }
    return Any.of(((Struct) value).mochiField((int) position));
  }

  public static long position(Object value, Object key) {
    if (value instanceof Table table) {
      return table.positionOf(table.entryOfBoxed(key));
    }
    return ((Struct) value).mochiShape().find((Str) key);
  }

  public static void store(Object value, Object key, Object item) {
    if (value instanceof MochiList<?> list) {
      list.setBoxed((Long) key, item);
    } else if (value instanceof MochiMap<?, ?> map) {
      map.putBoxed(key, item);
    } else {
      ((Struct) value).mochiSet(((Long) key).intValue(), item);
    }
  }

  public static Object sublist(Object list, long from, long to) {
    return Any.of(((MochiList<?>) list).sliced(from, to));
  }

  public static Object extended(Object list, Object item) {
    return Any.of(Sharing.share((MochiList<?>) list).appendBoxed(Any.of(item)));
  }

  public static Object invoke(Object function, RefList<Object> arguments) {
    return Any.of(((Fun) function).invoke(array(arguments)));
  }

  private static Object[] array(RefList<Object> list) {
    Object[] array = new Object[list.size];
    for (int i = 0; i < array.length; i++) {
      array[i] = list.at(i);
    }
    return array;
  }

  public static boolean equal(Object left, Object right) {
    return left.equals(right);
  }

  /** Objects of one class have their natural order, if they have one. */
  @SuppressWarnings("unchecked")
  public static long order(Object left, Object right) {
    if (classOf(left) != classOf(right)) {
      return 0;
    } else if (left instanceof Values.Ordered ordered) {
      return ordered.mochiCompare(right);
    }
    return left instanceof Comparable<?> ? ((Comparable<Object>) left).compareTo(right) : 0;
  }

  private static Class<?> classOf(Object value) {
    return value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
  }

  public static long hash(Object value) {
    return Hashes.of(value);
  }

  public static Str text(Object value) {
    return Str.of(String.valueOf(value));
  }
}
