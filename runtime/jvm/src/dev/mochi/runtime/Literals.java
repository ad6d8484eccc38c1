package dev.mochi.runtime;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Literals too large for a Java method or a Java string. They arrive as text, in chunks. A list is
 * its items, each after its length in characters and a colon.
 */
public final class Literals {
  private Literals() {}

  public static Str string(String... chunks) {
    return Str.of(String.join("", chunks));
  }

  /** From hexadecimal digits. */
  public static BigInteger bigint(String... chunks) {
    return new BigInteger(String.join("", chunks), 16);
  }

  /** A list, set or map of ints, floats, bools or strings. A map has keys and values in turn. */
  public static <T> T container(Type type, String... chunks) {
    String text = String.join("", chunks);
    List<Object> items = new ArrayList<>();
    for (int at = 0; at < text.length(); ) {
      int colon = text.indexOf(':', at);
      at = colon + 1 + Integer.parseInt(text, at, colon, 10);
      Str item = Str.of(text.substring(colon + 1, at));
      items.add(Casts.to(item, type.part(items.size() % type.size())));
    }
    return Any.known(Any.of(type.make(items.toArray())));
  }
}
