package dev.mochi.runtime;

/** A record or a variant, as an {@code any} sees it. The prefix keeps clear of users' names. */
public interface Struct {
  Shape mochiShape();

  Object mochiField(int position);

  default Object[] mochiFields() {
    Object[] fields = new Object[(int) mochiShape().size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = mochiField(i);
    }
    return fields;
  }

  /** What Java callers see of it, or null if its type is not exported. */
  default Object mochiView(Viewer viewer) {
    return null;
  }

  /** Converts the parts of a value for Java. */
  interface Viewer {
    Object[] fields(Struct value);
  }

  /** A variant of {@code Option} or {@code Result}. */
  interface BuiltIn {}

  /** The value has the field's type. */
  default void mochiSet(int position, Object value) {
    throw new Panic(Panic.CAST, "the fields of " + mochiShape() + " cannot be assigned");
  }
}
