package dev.mochi.runtime;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;

/** What the standard library asks about a value. ir/intrinsics.py says what each gives. */
public final class Reflection {
  private static final Str NONE = Str.of("none");
  private static final Str STRING = Str.of("string");
  private static final Str INT = Str.of("int");
  private static final Str FLOAT = Str.of("float");
  private static final Str BOOL = Str.of("bool");
  private static final Str MAP = Str.of("map");
  private static final Str LIST = Str.of("list");
  private static final Str RECORD = Str.of("record");
  private static final Str VARIANT = Str.of("variant");

  private Reflection() {}

  public static Str kind(Object value) {
    if (value instanceof Str) {
      return STRING;
    } else if (value instanceof Long) {
      return INT;
    } else if (value instanceof Double) {
      return FLOAT;
    } else if (value instanceof Boolean) {
      return BOOL;
    } else if (value instanceof Container) {
      return value instanceof MochiMap<?, ?> ? MAP : LIST;
    } else if (value instanceof Struct record) {
      return record.mochiShape().rank < 0 ? RECORD : VARIANT;
    } else if (value == null) {
      return NONE;
    } else if (value instanceof BigInteger) {
      return Str.of("bigint");
    }
    return Str.of(value instanceof Typed ? "opaque" : "text");
  }

  public static Str name(Object value) {
    return Str.of(((Struct) value).mochiShape().name);
  }

  public static RefList<Str> fields(Object value) {
    Shape shape = ((Struct) value).mochiShape();
    RefList<Str> names = RefList.of(Type.STRING);
    for (int i = 0; i < shape.fieldCount(); i++) {
      names = names.append(shape.fieldName(i));
    }
    return names;
  }

  public static Object parsed(Str text, Str kind) {
    try {
      return switch (kind.toString()) {
        case "int" -> Any.of(Numbers.toInt(text));
        case "float" -> Any.of(Numbers.toFloat(text));
        case "bigint" -> Numbers.toBigInt(text);
        case "bigrat" -> Numbers.toBigRat(text);
        case "time" -> Times.parseAs(text, Instant.class);
        case "duration" -> Times.parseAs(text, Duration.class);
        default -> null;
      };
    } catch (Panic notOfThatKind) {
      return null;
    }
  }

  public static Str fromUtf8(LongList bytes) {
    byte[] narrow = new byte[bytes.size()];
    for (int i = 0; i < narrow.length; i++) {
      narrow[i] = (byte) bytes.at(i);
    }
    return Str.of(new String(narrow, StandardCharsets.UTF_8));
  }
}
