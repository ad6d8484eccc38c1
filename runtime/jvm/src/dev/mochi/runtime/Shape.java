package dev.mochi.runtime;

/** The type of a record, or one variant of a union. */
public class Shape extends Type {
  private final Str title;
  private final int rank;
  private final Str[] labels;
  private Object soleValue;

  /** An anonymous record has the empty name. A record has the rank -1. */
  public Shape(String name, int rank, boolean changes, String... labels) {
    super(rank < 0 ? Kind.RECORD : Kind.VARIANT, name, changes);
    this.title = Str.of(name);
    this.rank = rank;
    this.labels = new Str[labels.length];
    for (int i = 0; i < labels.length; i++) {
      this.labels[i] = Str.of(labels[i]);
    }
  }

  /** A variant without fields. */
  public Shape(Struct soleValue, String name, int rank) {
    this(name, rank, false);
    this.soleValue = soleValue;
  }

  @Override
  public final Str title() {
    return title;
  }

  @Override
  public final long size() {
    return labels.length;
  }

  @Override
  public final Str label(long position) {
    return labels[(int) position];
  }

  @Override
  public final long rank() {
    return rank;
  }

  @Override
  public Object make(Object[] values) {
    return soleValue;
  }

  /** The position of the field with that name, or -1. */
  final int find(Str label) {
    for (int i = 0; i < labels.length; i++) {
      if (labels[i].equals(label)) {
        return i;
      }
    }
    return -1;
  }
}
