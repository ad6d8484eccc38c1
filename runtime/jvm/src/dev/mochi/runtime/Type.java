package dev.mochi.runtime;

import dev.mochi.runtime.std.type_names.TypeNamesImpl;
import java.util.Objects;

/** A Mochi type at run time. Containers carry one, so that an {@code any} can be checked. */
public class Type {
  public static final Type UNIT = new Type(Kind.NONE, "unit", false);
  public static final Type BOOL = new Type(Kind.BOOL, "bool", false);
  public static final Type INT = new Type(Kind.INT, "int", false);
  public static final Type BIGINT = new Type(Kind.BIGINT, "bigint", false);
  public static final Type BIGRAT = new Type(Kind.BIGRAT, "bigrat", false);
  public static final Type FLOAT = new Type(Kind.FLOAT, "float", false);
  public static final Type STRING = new Type(Kind.STRING, "string", false);
  public static final Type TIME = new Type(Kind.TIME, "time", false);
  public static final Type DURATION = new Type(Kind.DURATION, "duration", false);
  public static final Type ANY = new Type(Kind.ANY, "any", true);

  public final int kind;
  final String name;

  /** The key type of a map, or the element type of a set. */
  public final Type key;

  /** The type inside a list, an optional or a handle, or the value type of a map. */
  public final Type element;

  final boolean isWord;

  /** Whether the aliased bit of such a value matters. A list inside {@code any} always has it. */
  final boolean growsInPlace;

  private final boolean changes;
  private final Class<?> instances;
  private volatile Type[] parts;

  /** The type of a function. */
  protected Type() {
    this(Kind.FUNCTION, "fun", false);
  }

  /** A union. */
  protected Type(String name, Class<?> instances, boolean changes) {
    this(Kind.UNION, name, changes, null, null, instances);
  }

  Type(int kind, String name, boolean changes) {
    this(kind, name, changes, null, null, null);
  }

  private Type(int kind, String name, boolean changes, Type key, Type element, Class<?> instances) {
    this.kind = kind;
    this.name = name;
    this.changes = changes;
    this.key = key;
    this.element = element;
    this.instances = instances;
    isWord = kind == Kind.INT || kind == Kind.FLOAT || kind == Kind.BOOL;
    growsInPlace =
        kind == Kind.LIST || kind == Kind.SET || kind == Kind.OPTIONAL && element.growsInPlace;
  }

  public static Type list(Type element) {
    return new Type(Kind.LIST, "list", true, null, element, null);
  }

  public static Type set(Type element) {
    return new Type(Kind.SET, "set", true, element, null, null);
  }

  public static Type map(Type key, Type value) {
    return new Type(Kind.MAP, "map", true, key, value, null);
  }

  public static Type orderedMap(Type key, Type value) {
    return new Type(Kind.OMAP, "omap", true, key, value, null);
  }

  public static Type optional(Type inner) {
    return new Type(Kind.OPTIONAL, "optional", inner.changes, null, inner, null);
  }

  public static Type handle(String name, Type element) {
    return new Type(Kind.HANDLE, name, false, null, element, null);
  }

  /** All the instances of one class, into which {@code any} cannot see. */
  public static Type of(String name, Class<?> instances) {
    return new Type(Kind.FOREIGN, name, false, null, null, instances);
  }

  public final long kind() {
    return kind;
  }

  public Str title() {
    return Str.of(name);
  }

  public long size() {
    return key == null && element == null ? parts().length : key == null || element == null ? 1 : 2;
  }

  public final Type part(long position) {
    if (key != null && position == 0) {
      return key;
    }
    return element != null ? element : parts()[(int) position];
  }

  private Type[] parts() {
    Type[] known = parts;
    return known != null ? known : (parts = findParts());
  }

  /** A method, since a type may be a part of itself. */
  public Type[] findParts() {
    return new Type[0];
  }

  public Str label(long position) {
    return Str.EMPTY;
  }

  public long rank() {
    return -1;
  }

  public final boolean changes() {
    return changes;
  }

  /** A value of this type, from parts that have their types. */
  public Object make(Object[] values) {
    if (kind == Kind.MAP || kind == Kind.OMAP) {
      return MochiMap.of(this, values);
    }
    if (kind == Kind.SET) {
      MochiSet<?> set = new MochiSet<>(this);
      for (Object member : values) {
        set = set.addBoxed(member);
      }
      return set;
    }
    MochiList<?> list = element.newList();
    for (Object item : values) {
      list = list.appendBoxed(item);
    }
    return list;
  }

  /** Whether two values of this type are equal. */
  final boolean equal(Object left, Object right) {
    if (kind == Kind.ANY || left == null || left instanceof Double) {
      return Values.equal(left, right);
    }
    return left.equals(right);
  }

  final int hash(Object value) {
    return kind == Kind.ANY ? Values.hash(value) : Hashes.of(value);
  }

  /** Whether the value was made with this very type. */
  final boolean has(Object value) {
    return switch (kind) {
      case Kind.STRING -> value instanceof Str;
      case Kind.ANY, Kind.NONE -> true;
      case Kind.LIST -> value instanceof MochiList<?> list && element.equals(list.element());
      case Kind.SET, Kind.MAP, Kind.OMAP -> value instanceof Table table && equals(table.type);
      case Kind.OPTIONAL -> value == null || element.has(value);
      case Kind.RECORD, Kind.VARIANT -> value instanceof Struct it && it.mochiShape() == this;
      case Kind.FUNCTION, Kind.HANDLE -> value instanceof Typed typed && equals(typed.mochiType());
      case Kind.UNION, Kind.FOREIGN -> instances.isInstance(value);
      default -> Reflection.kind(value) == kind;
    };
  }

  /** An empty list of this element type. */
  public final MochiList<?> newList() {
    return isWord ? Words.list(this, new long[0]) : RefList.of(this);
  }

  @Override
  public final boolean equals(Object other) {
    return this == other
        || other instanceof Type type
            && kind == type.kind
            && (key != null || element != null || instances != null)
            && instances == type.instances
            && name.equals(type.name)
            && Objects.equals(key, type.key)
            && Objects.equals(element, type.element);
  }

  @Override
  public final int hashCode() {
    return name.hashCode();
  }

  @Override
  public final String toString() {
    return TypeNamesImpl.spelled(this).toString();
  }
}
