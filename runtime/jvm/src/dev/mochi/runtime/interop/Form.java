package dev.mochi.runtime.interop;

import dev.mochi.runtime.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** How a Java record of a library's becomes Mochi's value. No reflection, which Android lacks. */
public final class Form {
  private static final Map<Class<?>, Form> FORMS = new ConcurrentHashMap<>();

  /** With {@code any} for each type argument. */
  final Type type;

  /** Of a variant, or -1. */
  final int rank;

  final Function<Object, Object[]> fields;

  private Form(Type type, int rank, Function<Object, Object[]> fields) {
    this.type = type;
    this.rank = rank;
    this.fields = fields;
  }

  /** Each record calls this as its class is initialised, and so before it has an instance. */
  public static <T> void add(Class<T> record, Type type, int rank, Function<T, Object[]> fields) {
    FORMS.put(record, new Form(type, rank, value -> fields.apply(record.cast(value))));
  }

  /** Null for any other object. */
  static Form of(Object value) {
    return FORMS.get(value.getClass());
  }

  /** Unlike {@code List.copyOf} and its kin, these keep the order and any nulls. */
  public static <T> List<T> frozen(List<T> list) {
    return list == null ? null : Collections.unmodifiableList(new ArrayList<>(list));
  }

  public static <T> Set<T> frozen(Set<T> set) {
    return set == null ? null : Collections.unmodifiableSet(new LinkedHashSet<>(set));
  }

  public static <K, V> Map<K, V> frozen(Map<K, V> map) {
    return map == null ? null : Collections.unmodifiableMap(new LinkedHashMap<>(map));
  }
}
