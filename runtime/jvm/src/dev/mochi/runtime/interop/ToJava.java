package dev.mochi.runtime.interop;

import dev.mochi.runtime.Any;
import dev.mochi.runtime.Fun;
import dev.mochi.runtime.MochiList;
import dev.mochi.runtime.MochiMap;
import dev.mochi.runtime.MochiSet;
import dev.mochi.runtime.Option;
import dev.mochi.runtime.Result;
import dev.mochi.runtime.Shape;
import dev.mochi.runtime.Str;
import dev.mochi.runtime.Struct;
import dev.mochi.runtime.Typed;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;

/** From the values of Mochi code to those that a Java caller sees. One serves one value. */
final class ToJava implements Struct.Viewer {
  /** A value that shares its parts would otherwise take exponential time. */
  private static final int RECORDS_BEFORE_SHARING = 64;

  private final Crossing crossing;
  private int records;
  private Map<Struct, Object> views;

  ToJava(Crossing crossing) {
    this.crossing = crossing;
  }

  Object convert(Object value) {
    if (value instanceof Str text) {
      return text.toString();
    } else if (value instanceof MochiList<?> list) {
      return fill(new ArrayList<>(list.size()), list);
    } else if (value instanceof MochiSet<?> set) {
      return fill(new LinkedHashSet<>(), set.items());
    } else if (value instanceof MochiMap<?, ?> map) {
      MochiList<?> keys = map.keys();
      MochiList<?> values = map.values();
      Map<Object, Object> copy = new LinkedHashMap<>();
      for (int i = 0; i < keys.size(); i++) {
        copy.put(convert(keys.boxed(i)), convert(values.boxed(i)));
      }
      return copy;
    } else if (value instanceof Struct record) {
      return remembered(record);
    } else if (value instanceof Fun function) {
      return Functions.toJava(function, crossing);
    }
    return value instanceof Typed handle ? Handles.toJava(handle, crossing) : value;
  }

  @Override
  public Object[] fields(Struct value) {
    Object[] fields = value.mochiFields();
    for (int i = 0; i < fields.length; i++) {
      fields[i] = convert(fields[i]);
    }
    return fields;
  }

  private Object fill(Collection<Object> copy, MochiList<?> items) {
    for (int i = 0; i < items.size(); i++) {
      copy.add(convert(items.boxed(i)));
    }
    return copy;
  }

  private Object remembered(Struct record) {
    if (views == null && records > RECORDS_BEFORE_SHARING) {
      views = new IdentityHashMap<>();
    }
    Object view = views == null ? null : views.get(record);
    if (view == null) {
      int before = records++;
      view = view(record);
      // Only one that holds other records is worth its entry.
      if (views != null && records > before + 1) {
        views.put(record, view);
      }
    }
    return view;
  }

  private Object view(Struct record) {
    Object view = record.mochiView(this);
    if (view != null) {
      return view;
    }
    Shape shape = record.mochiShape();
    String title = shape.title().toString();
    if (record instanceof Struct.BuiltIn) {
      return switch (title) {
        case "Ok" -> new Result.Ok<>(fields(record)[0]);
        case "Err" -> new Result.Err<>(fields(record)[0]);
        case "Some" -> new Option.Some<>(fields(record)[0]);
        default -> new Option.None<>();
      };
    } else if (title.equals("decimal.Decimal")) {
      return new BigDecimal(Any.str(record).toString());
    } else if (title.equals("date.Date")) {
      return LocalDate.parse(Any.str(record).toString());
    }
    Map<String, Object> labelled = new LinkedHashMap<>();
    if (shape.rank() >= 0) {
      labelled.put("__name", title);
    }
    Object[] fields = fields(record);
    for (int i = 0; i < fields.length; i++) {
      labelled.put(shape.label(i).toString(), fields[i]);
    }
    return labelled;
  }
}
