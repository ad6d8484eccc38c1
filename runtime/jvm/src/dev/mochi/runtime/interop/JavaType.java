package dev.mochi.runtime.interop;

import dev.mochi.runtime.Any;
import dev.mochi.runtime.Container;
import dev.mochi.runtime.MochiList;
import dev.mochi.runtime.MochiMap;
import dev.mochi.runtime.MochiSet;
import dev.mochi.runtime.Str;
import dev.mochi.runtime.Struct;
import dev.mochi.runtime.std.text_forms.TextFormsImpl;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;

/** A type that Java wants. It makes a value of that type from any Mochi value that suits. */
public final class JavaType {
  private enum Kind {
    LONG,
    INT,
    SHORT,
    BYTE,
    DOUBLE,
    FLOAT,
    BOOLEAN,
    CHAR,
    STRING,
    BIG_INTEGER,
    DATA,
    OPAQUE,
    COLLECTION,
    LIST,
    SET,
    MAP,
    ARRAY
  }

  public static final JavaType LONG = new JavaType(Kind.LONG);
  public static final JavaType INT = new JavaType(Kind.INT);
  public static final JavaType SHORT = new JavaType(Kind.SHORT);
  public static final JavaType BYTE = new JavaType(Kind.BYTE);
  public static final JavaType DOUBLE = new JavaType(Kind.DOUBLE);
  public static final JavaType FLOAT = new JavaType(Kind.FLOAT);
  public static final JavaType BOOLEAN = new JavaType(Kind.BOOLEAN);
  public static final JavaType CHAR = new JavaType(Kind.CHAR);
  public static final JavaType STRING = new JavaType(Kind.STRING);
  public static final JavaType BIG_INTEGER = new JavaType(Kind.BIG_INTEGER);

  /** Whatever Java can best read: strings, collections, and maps for records. */
  public static final JavaType DATA = new JavaType(Kind.DATA);

  /** A Mochi value that Java only holds, and gives back. */
  public static final JavaType OPAQUE = new JavaType(Kind.OPAQUE);

  private final Kind kind;
  private final JavaType key;
  private final JavaType element;
  private final IntFunction<Object> newArray;

  private JavaType(Kind kind) {
    this(kind, null, null, null);
  }

  private JavaType(Kind kind, JavaType key, JavaType element, IntFunction<Object> newArray) {
    this.kind = kind;
    this.key = key == null ? this : key;
    this.element = element == null ? this : element;
    this.newArray = newArray;
  }

  /** A set for a Mochi set, and a list for a list. */
  public static JavaType collection(JavaType element) {
    return new JavaType(Kind.COLLECTION, null, element, null);
  }

  public static JavaType list(JavaType element) {
    return new JavaType(Kind.LIST, null, element, null);
  }

  public static JavaType set(JavaType element) {
    return new JavaType(Kind.SET, null, element, null);
  }

  public static JavaType map(JavaType key, JavaType value) {
    return new JavaType(Kind.MAP, key, value, null);
  }

  public static JavaType array(JavaType element, IntFunction<Object> newArray) {
    return new JavaType(Kind.ARRAY, null, element, newArray);
  }

  /** For a primitive, which cannot be null. */
  public Object required(Object value) {
    if (value == null) {
      throw mismatch(null);
    }
    return of(value);
  }

  /** None is null. A Java object is left for a cast to check. */
  public Object of(Object value) {
    return of(value, null);
  }

  /** The loan, unless it is null, learns of each copy that is made. */
  public Object of(Object value, Loan loan) {
    if (value == null) {
      return null;
    }
    return switch (kind) {
      case LONG -> Long.valueOf(whole(value));
      case INT -> Integer.valueOf(Narrowing.toInt(whole(value)));
      case SHORT -> Short.valueOf(Narrowing.toShort(whole(value)));
      case BYTE -> Byte.valueOf(Narrowing.toByte(whole(value)));
      case DOUBLE -> Double.valueOf(real(value));
      case FLOAT -> Float.valueOf(Narrowing.toFloat(real(value)));
      case BOOLEAN -> only(value, value instanceof Boolean);
      case CHAR -> value instanceof Character ? value : Narrowing.toChar(text(value));
      case STRING -> text(value).toString();
      case BIG_INTEGER -> value instanceof BigInteger ? value : BigInteger.valueOf(whole(value));
      case DATA -> value instanceof Str ? value.toString() : copy(value, loan);
      case OPAQUE -> value;
      case COLLECTION, LIST, SET, MAP, ARRAY -> copy(value, loan);
    };
  }

  private long whole(Object value) {
    boolean narrow = value instanceof Integer || value instanceof Short || value instanceof Byte;
    return ((Number) only(value, value instanceof Long || narrow)).longValue();
  }

  private double real(Object value) {
    boolean isReal = value instanceof Double || value instanceof Float;
    return isReal ? ((Number) value).doubleValue() : whole(value);
  }

  private Str text(Object value) {
    return (Str) only(value, value instanceof Str);
  }

  private Object only(Object value, boolean suits) {
    if (!suits) {
      throw mismatch(value);
    }
    return value;
  }

  private Mismatch mismatch(Object value) {
    String wanted = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    Str shown = TextFormsImpl.described(value);
    return new Mismatch("cannot convert " + shown + " to a Java " + wanted);
  }

  private Object copy(Object value, Loan loan) {
    if (value instanceof Str text) {
      only(value, kind == Kind.ARRAY && element == CHAR);
      return text.toString().toCharArray();
    }
    if (!(value instanceof Container || value instanceof Struct)) {
      return value;
    }
    boolean isMap = value instanceof Struct || value instanceof MochiMap<?, ?>;
    only(value, isMap ? kind == Kind.MAP || kind == Kind.DATA : kind != Kind.MAP);
    Object copy = loan == null ? null : loan.copyOf(value, this);
    if (copy != null) {
      return copy;
    }
    MochiList<?> items = null;
    if (value instanceof Struct record) {
      copy = copyRecord(record, loan);
    } else if (value instanceof MochiMap<?, ?> map) {
      items = map.keys();
      copy = copyMap(items, map.values(), loan);
    } else if (value instanceof MochiSet<?> set) {
      items = set.items();
      copy = copyItems(items, kind != Kind.LIST, null);
    } else {
      // A Mochi function that Java calls meanwhile may change the list itself.
      items = loan == null ? (MochiList<?>) value : ((MochiList<?>) value).separateCopy();
      copy = copyItems(items, kind == Kind.SET, kind == Kind.SET ? null : loan);
    }
    if (loan != null) {
      loan.note(value, this, copy, items);
    }
    return copy;
  }

  private Object copyItems(MochiList<?> items, boolean isSet, Loan loan) {
    if (kind == Kind.ARRAY) {
      return copyArray(items, loan);
    }
    Collection<Object> copy = isSet ? new LinkedHashSet<>() : new ArrayList<>(items.size());
    for (int i = 0; i < items.size(); i++) {
      copy.add(element.of(items.boxed(i), loan));
    }
    return copy;
  }

  /** Keys are not lent, since no change may reach one. */
  private Object copyMap(MochiList<?> keys, MochiList<?> values, Loan loan) {
    Map<Object, Object> copy = new LinkedHashMap<>(2 * keys.size());
    for (int i = 0; i < keys.size(); i++) {
      copy.put(key.of(keys.boxed(i)), element.of(values.boxed(i), loan));
    }
    return copy;
  }

  /** The fields keep the order of their declaration. */
  private Object copyRecord(Struct record, Loan loan) {
    Object[] fields = record.mochiFields();
    Map<Object, Object> copy = new LinkedHashMap<>(2 * fields.length);
    for (int i = 0; i < fields.length; i++) {
      copy.put(key.of(record.mochiShape().label(i)), element.of(Any.of(fields[i]), loan));
    }
    return copy;
  }

  private Object copyArray(MochiList<?> items, Loan loan) {
    Object array = newArray.apply(items.size());
    for (int i = 0; i < items.size(); i++) {
      Object item = items.boxed(i);
      if (array instanceof Object[] objects) {
        objects[i] = element.of(item, loan);
      } else if (array instanceof byte[] bytes) {
        bytes[i] = Narrowing.toOctet(element.whole(item));
      } else {
        JavaSequences.set(array, i, element.required(item));
      }
    }
    return array;
  }
}
