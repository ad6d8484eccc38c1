package dev.mochi.runtime;

import dev.mochi.runtime.interop.JavaSequences;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;

/** Copies Java's strings and containers into Mochi's classes. Other values pass as is. */
public final class JavaValues {
  private JavaValues() {}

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
