package dev.mochi.runtime;

import dev.mochi.runtime.concurrent.Turn;
import dev.mochi.runtime.interop.JavaSequences;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;

/** Copies strings and containers between Mochi's classes and Java's. Other values pass as is. */
public final class JavaValues {
  private JavaValues() {}

  /** Gives {@code String}, {@code List}, {@code Set} and {@code Map}, at every depth. */
  @SuppressWarnings("unchecked")
  public static <T> T toJava(Object value) {
    Object result = value;
    if (value instanceof Str text) {
      result = text.toString();
    } else if (value instanceof MochiList<?> list) {
      result = fill(new ArrayList<>(list.size), list);
    } else if (value instanceof MochiSet<?> set) {
      result = fill(new LinkedHashSet<>(), set.items());
    } else if (value instanceof MochiMap<?, ?> map) {
      MochiList<?> keys = map.keys();
      MochiList<?> values = map.values();
      Map<Object, Object> copy = new LinkedHashMap<>();
      for (int i = 0; i < keys.size; i++) {
        copy.put(toJava(keys.boxed(i)), toJava(values.boxed(i)));
      }
      result = copy;
    }
    return (T) result;
  }

  /** For the container in a record's field, which a task may be changing. */
  public static <T> T fieldToJava(Object value) {
    int outer = Turn.enter(Turn.READ);
    try {
      return toJava(value);
    } finally {
      Turn.leave(outer);
    }
  }

  private static Object fill(Collection<Object> copy, MochiList<?> items) {
    for (int i = 0; i < items.size; i++) {
      copy.add(toJava(items.boxed(i)));
    }
    return copy;
  }

  /** Panics with code 3 if the value, or a part of it, is null or not of the type. */
  public static <T> T fromJava(Object value, Type type) {
    Type wanted = type.kind == Kind.OPTIONAL ? type.element : type;
    return Casts.to(wanted.kind == Kind.FOREIGN ? value : adopt(value, wanted), type);
  }

  private static Object adopt(Object value, Type type) {
    boolean isText = value instanceof CharSequence && type.kind == Kind.STRING;
    Iterator<?> items = isCopiedAsList(value, type) ? JavaSequences.iterator(value) : null;
    if (isText || value instanceof String || value instanceof Character) {
      return Str.of(value.toString());
    } else if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
      return ((Number) value).longValue();
    } else if (value instanceof Float number) {
      return number.doubleValue();
    } else if (items != null) {
      Type element = inner(type.kind == Kind.SET ? type.key : type.element);
      MochiList<?> list = element.newList();
      while (items.hasNext()) {
        list = list.appendBoxed(fromJava(items.next(), element));
      }
      return list;
    } else if (value instanceof Map<?, ?> entries) {
      Type key = inner(type.key);
      Type element = inner(type.element);
      boolean ordered = type.kind == Kind.OMAP;
      MochiMap<?, ?> map = new MochiMap<>(ordered ? type : Type.map(key, element));
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        map.putBoxed(fromJava(entry.getKey(), key), fromJava(entry.getValue(), element));
      }
      return map;
    }
    return value;
  }

  /** Unless a list is asked for, an iterable such as a path, or a stream, stays what it is. */
  private static boolean isCopiedAsList(Object value, Type type) {
    if (type.kind == Kind.LIST || type.kind == Kind.SET) {
      return true;
    }
    return value instanceof Collection<?> || value != null && value.getClass().isArray();
  }

  private static Type inner(Type part) {
    return part == null ? Type.ANY : part;
  }
}
