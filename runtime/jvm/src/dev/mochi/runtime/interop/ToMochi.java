package dev.mochi.runtime.interop;

import dev.mochi.runtime.Any;
import dev.mochi.runtime.Casts;
import dev.mochi.runtime.JavaValues;
import dev.mochi.runtime.Kind;
import dev.mochi.runtime.Option;
import dev.mochi.runtime.Result;
import dev.mochi.runtime.Str;
import dev.mochi.runtime.Type;
import dev.mochi.runtime.api.Live;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** From the values that a Java caller has to those of Mochi code. */
final class ToMochi {
  private static final Type LIST = Type.list(Type.ANY);
  private static final Type SET = Type.set(Type.ANY);
  private static final Type MAP = Type.map(Type.ANY, Type.ANY);
  private static final Object[] NO_FIELDS = {};

  private final Crossing crossing;

  ToMochi(Crossing crossing) {
    this.crossing = crossing;
  }

  Object convert(Object value, Type type) {
    if (value == null) {
      if (type.kind != Kind.OPTIONAL && type.kind != Kind.ANY && type.kind != Kind.NONE) {
        throw new NullPointerException("null was given where Mochi needs a " + type);
      }
      return null;
    }
    if (value instanceof Wrapper wrapper) {
      return Casts.to(wrapper.wrapped, type);
    }
    return switch (type.kind) {
      case Kind.NONE -> null;
      case Kind.OPTIONAL -> convert(value, type.element);
      case Kind.ANY -> dynamic(value);
      case Kind.LIST, Kind.SET, Kind.MAP, Kind.OMAP -> container(value, type);
      case Kind.RECORD, Kind.UNION -> named(value, type);
      case Kind.FUNCTION -> Functions.toMochi(value, type, crossing);
      default -> JavaValues.fromJava(value, type);
    };
  }

  Object make(Type shape, Object[] fields) {
    Object[] converted = new Object[fields.length];
    for (int i = 0; i < fields.length; i++) {
      converted[i] = convert(fields[i], shape.part(i));
    }
    return shape.make(converted);
  }

  private Object container(Object value, Type type) {
    Object[] parts;
    if (value instanceof Map<?, ?> map && type.size() == 2) {
      Object[] entries = map.entrySet().toArray();
      parts = new Object[2 * entries.length];
      for (int i = 0; i < entries.length; i++) {
        Map.Entry<?, ?> entry = (Map.Entry<?, ?>) entries[i];
        parts[2 * i] = convert(entry.getKey(), type.key);
        parts[2 * i + 1] = convert(entry.getValue(), type.element);
      }
    } else if (value instanceof Collection<?> items && type.size() == 1) {
      Object[] given = items.toArray();
      parts = new Object[given.length];
      for (int i = 0; i < given.length; i++) {
        parts[i] = convert(given[i], type.part(0));
      }
    } else {
      return JavaValues.fromJava(value, type);
    }
    return Any.of(type.make(parts));
  }

  private Object named(Object value, Type type) {
    Form form = Form.of(value);
    if (form != null) {
      return make(form.rank < 0 ? type : type.part(form.rank), form.fields.apply(value));
    } else if (value instanceof Live live) {
      return Live.valueOf(live, type);
    } else if (value instanceof Result<?, ?> || value instanceof Option<?>) {
      boolean isFirst = value instanceof Result.Ok<?, ?> || value instanceof Option.None<?>;
      return make(type.part(isFirst ? 0 : 1), contents(value));
    } else if (value instanceof BigDecimal || value instanceof LocalDate) {
      return Casts.to(Str.of(value.toString()), type);
    } else if (value instanceof Map<?, ?> map && type.kind == Kind.RECORD) {
      Object[] fields = new Object[(int) type.size()];
      for (int i = 0; i < fields.length; i++) {
        fields[i] = map.get(type.label(i).toString());
      }
      return make(type, fields);
    }
    return Casts.to(value, type);
  }

  private static Object[] contents(Object builtIn) {
    if (builtIn instanceof Result.Ok<?, ?> ok) {
      return new Object[] {ok.value()};
    } else if (builtIn instanceof Result.Err<?, ?> err) {
      return new Object[] {err.error()};
    }
    return builtIn instanceof Option.Some<?> some ? new Object[] {some.value()} : NO_FIELDS;
  }

  private Object dynamic(Object value) {
    Form form = Form.of(value);
    if (form != null) {
      return named(value, form.type);
    } else if (value instanceof Live live) {
      return Live.valueOf(live, Type.ANY);
    } else if (value instanceof String text) {
      return Str.of(text);
    } else if (crossing == Crossing.GENERIC) {
      return value;
    } else if (value instanceof Collection<?>) {
      return container(value, value instanceof Set<?> ? SET : LIST);
    } else if (value instanceof Map<?, ?>) {
      return container(value, MAP);
    } else if (value instanceof Result<?, ?> || value instanceof Option<?>) {
      return container(labelled(value), MAP);
    }
    return JavaValues.fromJava(value, Type.ANY);
  }

  /** As JSON has a variant, which {@code as} turns into any instance of its union. */
  private static Map<String, Object> labelled(Object builtIn) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("__name", builtIn.getClass().getSimpleName());
    for (Object field : contents(builtIn)) {
      fields.put(builtIn instanceof Result.Err<?, ?> ? "error" : "value", field);
    }
    return fields;
  }
}
