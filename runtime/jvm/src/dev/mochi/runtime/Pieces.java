package dev.mochi.runtime;

/** Splits a string a piece at a time. An empty separator splits between code points. */
public final class Pieces {
  private final Str text;
  private final Str separator;

  /** Where the next piece starts. It is past the end once the last has been given. */
  private int start;

  public Pieces(Str text, Str separator) {
    this.text = text;
    this.separator = separator;
  }

  public boolean hasNext() {
    return start < text.length || start == text.length && separator.length > 0;
  }

  public Str next() {
    int found = separator.length == 0 ? start + 1 : Strings.find(text, separator, start);
    int end = found < 0 ? text.length : found;
    Str piece = text.slice(start, end);
    start = found < 0 ? end + 1 : end + separator.length;
    return piece;
  }
}
